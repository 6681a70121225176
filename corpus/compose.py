"""Multiply the written material: frames filled with references, padding and noise."""

import random
import re
from collections.abc import Iterator, Sequence

import attrs

from corpus import references
from corpus.sources import (
    ROOT,
    Scene,
    Written,
    apply_code,
    domain_scenes,
    is_stock,
    read_frames,
    read_lines,
    read_scenes,
    split_of,
)
from reverseqa_sdk.questions import Option
from reverseqa_sdk.rows import Row
from reverseqa_sdk.slots.wording import follow_up
from reverseqa_sdk.text.mention import Kind
from reverseqa_sdk.text.mentions import MentionFinder
from reverseqa_sdk.text.normalise import normalise

FRAME_WEIGHTS = {
    "bare": 5,
    "list": 2.5,
    "pick": 14,
    "contrast": 16,
    "correction": 11,
    "reject": 15,
    "several": 15,
    "allnone": 9,
    "unsure": 13,
    "stock": 4,
    "long": 2,
    "foreign": 3,
    "gibberish": 0.7,
}
_ONLY_TWO = re.compile(r"\b(?:both|n?eithers?|the two|other one)\b|两|俩|另一", re.IGNORECASE)
_ENDINGS = {
    "en": ["", "", ".", "!", "!!", "...", " :)", " 🙂", " 🙏"],
    "zh": ["", "", "。", "！", "~", "😊"],
}
_PICTURES = [*range(0x1F300, 0x1F3F0), *range(0x1F680, 0x1F6A5), *range(0x1F9C0, 0x1F9CC)]
_LISTINGS = {"en": (" {}?", ", ", " or "), "zh": ("{}？", "、", "还是")}
_JOINERS = {
    "en": [
        (", ", " and "),
        (", ", " and "),
        (", ", ", "),
        (" ", " "),
        (" + ", " + "),
        (", ", " & "),
    ],
    "zh": [("、", "和"), ("、", "、"), ("，", "还有"), (" ", " "), ("、", "跟"), ("，", "，")],
}
_BUTTONS = {
    "en": [
        ("Yes", "No"),
        ("yes", "no"),
        ("Yes, please", "No, thanks"),
        ("Confirm", "Cancel"),
        ("OK", "Not now"),
    ],
    "zh": [
        ("是", "否"),
        ("是的", "不是"),
        ("好的", "不用了"),
        ("确认", "取消"),
        ("需要", "不需要"),
    ],
}
_OFFER = re.compile(
    r"(?i)shall i|should i|would you like|want me to|go ahead|correct\?|right\?"
    "|confirm|要帮您|为您.*吗|帮您.*吗|确认|对吗|可以吗|好吗|需要.*吗"
)
_UNDOING = re.compile("(?i)cancel|mind|don't|取消|退|介意|注销|不需要")


def _is_offer(question: str) -> bool:
    return bool(_OFFER.search(question)) and not _UNDOING.search(question)


def _as_buttons(row: Row, buttons: tuple[str, ...]) -> Row:
    """Give a yes/no row a button for yes, and perhaps one for no."""
    if not buttons:
        return row
    labels = {0: (0, 1), 1: (1, 0), 2: (2, 2)}[row.labels[0]]
    return attrs.evolve(row, options=buttons, labels=labels[: len(buttons)])


class Composer:
    def __init__(self, language: str, split: str, seed: int, clean: bool = False) -> None:
        """`clean` rows, for the generator to imitate, have no noise and give names in full."""
        self.clean = clean
        self.language = language
        self.random = random.Random(f"{language} {split} {seed}")
        self.choices = domain_scenes(language, "choice", split)
        self.confirmations = domain_scenes(language, "yesno", split)
        catalogues = read_scenes(ROOT / language / "catalogues.txt")
        self.catalogues = [each for each in catalogues if split_of(each.questions[0]) == split]
        families = read_scenes(ROOT / language / "families.txt")
        self.families = [each for each in families if split_of(each.questions[0], 5) == split]
        self.circumstances = [
            attrs.evolve(scene, replies=[r for r in scene.replies if split_of(r.text, 5) == split])
            for scene in read_scenes(ROOT / language / "circumstances.txt")
        ]
        fillers = read_lines(ROOT / language / "filler.txt")
        self.fillers = [line for line in fillers if split_of(line) == split]
        self.frames = {
            "bare": [Written("+A", "bare", "{A}")],
            "list": [Written("+L", "list", "{L}")],
        }
        for path in [*sorted((ROOT / language / "frames").glob("*.txt")), ROOT / "foreign.txt"]:
            for frame in read_frames(path):
                if split_of(frame.text) == split:
                    self.frames.setdefault(frame.kind, []).append(frame)
        self.frames["stock"] = [
            frame
            for frame in self.frames["allnone"] + self.frames["unsure"]
            if is_stock(frame.text) and "{" not in frame.text
        ]
        # A reply in another language is to be asked again, whatever it says.
        self.frames["foreign"] = [frame._replace(code="?") for frame in self.frames["foreign"]]

    def varied(self, scenes: Sequence[Scene]) -> Iterator[Row]:
        """The written replies again, with noise, and with unchosen options taken away."""
        for scene in scenes:
            question = self.random.choice(scene.questions)
            dropped = self._droppable(scene, question)
            options = tuple(o for place, o in enumerate(scene.options) if place != dropped)
            buttons = () if options else self._buttons(question)
            for reply in scene.replies:
                labels, indifferent = apply_code(reply.code, len(scene.options))
                if dropped is not None:
                    if not self._survives(reply, labels, scene, dropped):
                        continue
                    labels = labels[:dropped] + labels[dropped + 1 :]
                text = self.noisy(reply.text, padding=0.1)
                row = Row(question, options, text, labels, indifferent, reply.kind)
                yield _as_buttons(row, buttons)

    def _buttons(self, question: str) -> tuple[str, ...]:
        """Now and then a yes/no question comes with its two answers as options."""
        if self.clean or self.random.random() > 0.12:
            return ()
        choices = _BUTTONS[self.language]
        return self.random.choice(choices if _is_offer(question) else choices[:2])

    def _droppable(self, scene: Scene, question: str) -> int | None:
        if len(scene.options) < 3 or question != scene.questions[-1] or len(scene.questions) < 2:
            return None
        return self.random.randrange(len(scene.options)) if self.random.random() < 0.4 else None

    def _survives(self, reply: Written, labels: Sequence[int], scene: Scene, dropped: int) -> bool:
        """Whether the reply's labels still hold once that option is off the list."""
        if reply.kind in ("ordinal", "subset") or reply.code[0] not in "+?n":
            return False
        finder = MentionFinder([[normalise(option).text] for option in scene.options])
        mentions = finder.find(normalise(reply.text).text)
        if any(mention.kind in (Kind.POSITION, Kind.INDEX) for mention in mentions):
            return False
        # A pick of the dropped option becomes a wish for something unlisted, if it is named.
        return labels[dropped] != 1 or (
            sum(labels) == 1 and any(m.option == dropped and m.kind == Kind.NAME for m in mentions)
        )

    def framed_choices(self, groups: int) -> Iterator[Row]:
        for _ in range(groups):
            catalogue = self.random.random() < 0.16
            scene = self.random.choice(self.catalogues if catalogue else self.choices)
            question, names = self._ask(scene, catalogue)
            unlisted = [name for name in scene.options if name not in names]
            options = tuple(self._offer(name, scene) for name in names)
            for _ in range(8):
                kind = self.random.choices(*zip(*FRAME_WEIGHTS.items(), strict=True))[0]
                frame = self.random.choice(self.frames.get(kind) or [self._gibberish()])
                if catalogue and self.random.random() < 0.2:
                    frame = self.random.choice(self.frames["pick"])
                if filled := self._fill(frame, scene, names, unlisted):
                    text, labels, indifferent = filled
                    text = text if kind == "foreign" else self.noisy(text, padding=0.12)
                    yield Row(question, options, text, labels, indifferent, frame.kind)

    def near_misses(self, groups: int) -> Iterator[Row]:
        """Wishes for the options' close kin, which are not offered, beside picks in other words."""
        for _ in range(groups):
            scene = self.random.choice(self.families)
            size = min(self.random.choice([1, 2, 2, 2, 3, 3, 3, 4, 5]), len(scene.options) - 1)
            names = self.random.sample(scene.options, size)
            question = self._listing(scene.questions[0], names)
            for wanted in self.random.sample(scene.options, min(len(scene.options), 6)):
                offered, others = wanted in names, scene.paraphrases[wanted]
                if not offered and any(wanted.lower() in name.lower() for name in names):
                    continue  # it may be short for that one
                said = self.random.choice(others * (3 if offered else 1) + [wanted] * 2)
                frame = self.random.choice(self.frames[self.random.choice(["bare", "pick"])])
                if re.findall("{(.)}", frame.text) == ["A"] and frame.code == "+A":
                    kind = "unlisted" if not offered else "pick" if said == wanted else "paraphrase"
                    text = frame.text.replace("{A}", said)
                    labels = tuple(int(name == wanted) for name in names)
                    yield Row(question, tuple(names), self.noisy(text, 0.04), labels, False, kind)

    def circumstantial(self, groups: int) -> Iterator[Row]:
        """Replies that name an option, and leave it to the facts whether it is wanted."""
        sizes = [len(scene.replies) for scene in self.circumstances]
        for scene in self.random.choices(self.circumstances, sizes, k=groups):
            size = min(self.random.choice([2, 3, 3, 3, 4]), len(scene.options))
            names = sorted(self.random.sample(scene.options, size), key=scene.options.index)
            question = self._listing(self.random.choice(scene.questions), names)
            for frame in self.random.sample(scene.replies, min(6, len(scene.replies))):
                place = self.random.randrange(size)
                text = self.noisy(frame.text.replace("{A}", names[place]), 0.04)
                labels, _ = apply_code(frame.code, size, {"A": [place]})
                yield Row(question, tuple(names), text, labels, False, frame.kind)

    def _ask(self, scene: Scene, catalogue: bool) -> tuple[str, list[str]]:
        names = list(scene.options)
        if catalogue:
            size = self.random.choice([1, 2, 3, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12, 15, 20, 30, 50])
            names = self.random.sample(names, min(size, len(names)))
        elif len(scene.questions) > 1 and len(names) > 2 and self.random.random() < 0.35:
            names = self.random.sample(names, len(names) - 1)
        else:
            return self.random.choice(scene.questions), names
        question = scene.questions[-1]
        if not catalogue and self.random.random() < 0.3:  # as a slot asks after narrowing
            return follow_up("narrowed", {}, question, names), names
        return self._listing(question, names), names

    def _listing(self, question: str, names: Sequence[str]) -> str:
        if 1 < len(names) < 7 and self.random.random() < 0.3:
            frame, comma, last = _LISTINGS[self.language]
            question += frame.format(comma.join(names[:-1]) + last + names[-1])
        return question

    def _offer(self, name: str, scene: Scene) -> str | Option:
        paraphrases = scene.paraphrases.get(name)
        return (
            Option(name, aliases=paraphrases)
            if paraphrases and self.random.random() < 0.04
            else name
        )

    def _fill(
        self, frame: Written, scene: Scene, names: list[str], unlisted: list[str]
    ) -> tuple[str, tuple[int, ...], bool] | None:
        letters = sorted(set(re.findall("{([ABC])}", frame.text)))
        spare = len(names) - len(letters)
        general = not letters and "{L}" not in frame.text
        if spare < 2 * ("{L}" in frame.text):
            return None
        if len(names) == 1 and frame.kind not in ("pick", "reject", "unsure"):
            return None
        if general and len(names) > 2 and _ONLY_TWO.search(frame.text):
            return None
        order = self.random.sample(range(len(names)), len(names))
        style = self.random.randrange(10**6) if self.random.random() < 0.2 else None
        if frame.kind == "foreign" or any(re.search(r"\d", name) for name in names[:2]):
            style = style if self.random.random() < 0.3 else None
        slots = {letter: [order.pop()] for letter in letters}
        values = {key: self._refer(places[0], scene, names, style) for key, places in slots.items()}
        if "{L}" in frame.text:
            if style is not None and not letters and len(names) > 2 and style % 7 < 2:
                values["L"], slots["L"] = references.by_stretch(
                    len(names), self.language, self.random
                )
            else:
                slots["L"] = sorted(order[: self.random.choice([2, 2, 2, 3, 3, 4])])
                comma, last = self.random.choice(_JOINERS[self.language])
                items = [self._refer(place, scene, names, style) for place in slots["L"]]
                values["L"] = comma.join(items[:-1]) + last + items[-1]
        # Something unlisted can stand in for the pick of a plain frame too.
        near_miss = (
            frame.kind in ("pick", "bare") and letters == ["A"] and self.random.random() < 0.3
        )
        if "{U}" in frame.text or near_miss:
            unlisted = [u for u in unlisted if not any(u.lower() in name.lower() for name in names)]
            if unlisted and near_miss:
                frame, values["A"] = frame._replace(code="none"), self.random.choice(unlisted)
            elif not near_miss:
                if not unlisted:
                    return None
                values["U"] = self.random.choice(unlisted)
        text = re.sub("{([A-Z])}", lambda slot: values[slot[1]], frame.text)
        return text, *apply_code(frame.code, len(names), slots)

    def _refer(self, place: int, scene: Scene, names: list[str], style: int | None) -> str:
        name, draw = names[place], self.random.random()
        if style is not None:
            position = references.by_position(place, len(names), self.language, style)
            # Among "2 nights" and "3 nights" a bare number is an amount; "B" may be in a name.
            clash = re.compile(
                r"\d|[一二两三四五]" if position.isdigit() else rf"\b{position}\b", re.ASCII
            )
            if len(position) > 2 or not any(clash.search(each) for each in names):
                return position
        if self.clean:
            return name
        if draw < 0.27 and scene.paraphrases.get(name):
            return self.random.choice(scene.paraphrases[name])
        if draw > 0.8:
            return references.by_part(name, names[:place] + names[place + 1 :], self.random)
        return references.with_typo(name, self.random) if draw > 0.72 else name

    def framed_confirmations(self, groups: int) -> Iterator[Row]:
        # The frames answer offers and confirmations, and would mislead on other questions.
        questions = [q for scene in self.confirmations for q in scene.questions if _is_offer(q)]
        terse = read_lines(ROOT / self.language / "offers.txt")
        foreign = [frame for frame in self.frames["foreign"] if "{" not in frame.text]
        stock = [frame for frame in self.frames["yesno"] if is_stock(frame.text)]
        for _ in range(groups):
            question = self.random.choice(terse if self.random.random() < 0.4 else questions)
            buttons = self._buttons(question)
            if self.random.random() < 0.15:
                buttons = (self.random.choice(self.random.choice(self.choices).options),)
                question = follow_up("only_one", {}, question, buttons)
            frames = self.random.sample(self.frames["yesno"], 5)
            frames += self.random.sample(stock, min(3, len(stock)))
            odd = self.random.choice(foreign) if self.random.random() < 0.8 else self._gibberish()
            for frame in [*frames, odd]:
                text = frame.text if frame is odd else self.noisy(frame.text, padding=0.12)
                row = Row(question, (), text, *apply_code(frame.code, 0), frame.kind)
                yield _as_buttons(row, buttons)

    def _gibberish(self) -> Written:
        keys = self.random.choice(
            ["asdfghjkl", "qwertyuiop ", "zxcvbnm,;", "的发撒旦法国和进口了额啊"]
        )
        return Written(
            "?", "gibberish", "".join(self.random.choices(keys, k=self.random.randint(4, 12)))
        )

    def noisy(self, text: str, padding: float) -> str:
        """Change the form but not the meaning: a typo, punctuation, small talk around it."""
        if self.clean:
            return text
        chinese, draw = self.language == "zh", self.random.random()
        if draw < 0.06 and len(text) > (6 if chinese else 12):
            text = references.with_typo(text, self.random)
        elif draw < 0.12:
            text = re.sub("[，。！]|[,.!](?= )", " " if chinese else "", text).replace("'", "")
        elif draw < 0.2:
            text = text.rstrip("?？") or text
        elif draw < 0.23:  # a picture of a thing, often one that is not in the vocabulary
            text += self.random.choice(["", " "]) + chr(self.random.choice(_PICTURES))
        if self.random.random() >= padding:
            return (
                text + self.random.choice(_ENDINGS[self.language]) if text[-1].isalnum() else text
            )
        if text[-1].isalnum():
            text += self.random.choice("。，" if chinese else "..,")
        count = self.random.choice([1] * 14 + [2] * 6 + [3, 3, 4, 4, 6, 9])
        parts = self.random.sample(self.fillers, count)
        parts.insert(self.random.choice([count, self.random.randint(0, count)]), text)
        return ("" if chinese else " ").join(parts)

    def small_talk(self, groups: int) -> Iterator[Row]:
        """Filler alone decides nothing. Long replies are skimmed in windows that look like this."""
        for _ in range(groups):
            scene = self.random.choice(self.random.choice([self.choices, self.confirmations]))
            for _ in range(2):
                parts = self.random.sample(self.fillers, self.random.choice([1, 2, 3, 4, 5]))
                text = ("" if self.language == "zh" else " ").join(parts)
                labels, _ = apply_code("?", len(scene.options))
                yield Row(
                    scene.questions[0], tuple(scene.options), text, labels, False, "smalltalk"
                )

"""Measure what `reverseqa evaluate` does not: python -m benchmarks.robustness [--data FOLDER]

The names and replies here are model-written, apart from the training corpus. FOLDER holds the
public sets, whose test splits add the shuffle and confirmation measures.
"""

import argparse
import itertools
import random
from pathlib import Path
from statistics import fmean

from corpus.sources import acceptance_rows, product_names
from reverseqa_sdk import ChoiceInferer, ConfirmSlot, Label
from reverseqa_sdk.rows import Row, read_rows
from reverseqa_sdk.text.mention import Kind
from reverseqa_sdk.text.normalise import normalise
from reverseqa_sdk.text.positions import find_positions

# A question, the parts that its names are made of, and what joins them.
CATALOGUES = [
    (
        "Which kayak should I reserve?",
        "Driftline|Driftline Tour|Heron Bay + Solo|Tandem|Tandem XL + 12 ft|14 ft + |with Rudder",
        " ",
    ),
    (
        "Which office is it?",
        "Ashgrove|Ashford|Ashgrove Park + North|South|North West + Records|Permits + Office|Annex",
        " ",
    ),
    (
        "Which workshop will you attend?",
        "Beginner|Advanced + Pottery|Pottery Glazing|Weaving + Weekend|Evening + 1|2|10|12 + |B",
        " ",
    ),
    (
        "请问您要哪一款鱼缸？",
        "清澜|清澜二代|青岚 + 超白|生态|生态静音 + 鱼缸 + 60厘米|80厘米 + |套装|豪华套装",
        "",
    ),
    (
        "您要去哪个营地？",
        "云栖山|云溪山|云栖山北坡 + 星空|湖畔|亲子 + 露营|房车 + 基地 + |一区|二区|十二区",
        "",
    ),
]
PICKS = {
    " ": ["{} would suit me", "Please put me down for {}.", "ok, {} it is", "We've settled on {}"],
    "": ["麻烦帮我定{}", "我们商量好了，选{}。", "嗯，{}就行", "{}，就这个了"],
}
# The right labels for "Tea or coffee?", or for "Shall I book it?", and replies that have them.
FOREIGN = [
    ((0, 1), "Un café, s'il vous plaît|Pas de thé, merci|Keinen Tee, lieber Kaffee|No quiero té"),
    ((0, 1), "Niente tè per me|Não quero tea|Bitte kein tea|tea はいりません|Чай не хочу"),
    ((0, 1), "커피 주세요|Ei teetä, kiitos|Nie chcę tea|Sitaki tea|Ayaw ko ng tea"),
    ((0, 1), "Jag vill inte ha tea|Tea nem kérek"),
    ((1, 0), "Surtout pas de coffee|Kaffee vertrage ich nicht|Coffee no, por favor|お茶をください"),
    ((1, 0), "Geen coffee voor mij|Tôi không uống coffee|Jangan coffee|Coffee istemiyorum"),
    ((0,), "Non, surtout pas|Auf keinen Fall buchen|Ni hablar|Assolutamente no|Nej tack"),
    ((0,), "Нет, не надо|結構です|아니요|Ei kiitos|Hapana|Ok, mais pas maintenant"),
    ((0,), "Okay, lieber doch nicht|Nu, mulțumesc"),
    ((1,), "Oui, allez-y|Na klar, gerne|Cómo no|No hay problema|Ano, prosím|Pode sim"),
    ((1,), "はい、お願いします|Да, конечно|Ναι|Nema problema|Non c'è problema"),
]


def similar_name_rows(count, seed=0):
    """Plain picks of one whole name, among 2 to 50 long names that differ by a word or two."""
    generator = random.Random(seed)
    for _ in range(count):
        question, recipe, joiner = generator.choice(CATALOGUES)
        names = product_names(recipe, joiner)
        options = generator.sample(names, generator.randint(2, min(50, len(names))))
        pick = generator.choice(options)
        answer = generator.choice(PICKS[joiner]).format(pick)
        yield Row(question, tuple(options), answer, tuple(int(name == pick) for name in options))


def foreign_rows():
    for labels, answers in FOREIGN:
        asked = ("Tea or coffee?", ("tea", "coffee")) if labels[1:] else ("Shall I book it?", ())
        yield from (Row(*asked, answer, labels) for answer in answers.split("|"))


def infer(inferer, rows):
    return zip(
        rows, inferer.infer_batch((r.question, r.options, r.answer) for r in rows), strict=True
    )


def exact(inferer, rows):
    return 100 * fmean(result.labels == row.labels for row, result in infer(inferer, list(rows)))


def confidently_wrong(inferer, rows):
    """The replies from which a slot would be filled or narrowed wrongly."""
    return [
        row.answer
        for row, result in infer(inferer, list(rows))
        if result.is_confident
        and result.labels != row.labels
        and set(result.labels) != {Label.UNCERTAIN}
    ]


def unmoved_by_shuffling(inferer, rows):
    """Of the rows that name no position, the share whose options keep their labels."""
    generator, same = random.Random(0), []
    for row, result in infer(inferer, [row for row in rows if len(row.options) > 1]):
        places = find_positions(normalise(row.answer).text, len(row.options), bare_numbers=True)
        if not any(place.kind in (Kind.POSITION, Kind.INDEX) for place in places):
            order = row.options
            while order == row.options:
                order = tuple(generator.sample(order, len(order)))
            other = inferer.infer(row.question, order, row.answer)
            same.append(
                all(
                    other.labels[order.index(o)] == result.labels[i]
                    for i, o in enumerate(row.options)
                )
            )
    return 100 * fmean(same)


def confirmations(inferer, rows, strict):
    """The share of replies that are no yes, and of those that are, which fill a slot with True."""
    filled = {False: [], True: []}
    for row in rows:
        outcome = ConfirmSlot("pay", row.question, strict=strict).resolve(inferer, row.answer)
        filled[row.labels == (Label.CHOSEN,)].append(outcome.value is True)
    return 100 * fmean(filled[False]), 100 * fmean(filled[True])


def indifference(inferer, rows):
    """Of the replies rightly read as choosing several, the share with the right `indifferent`."""
    several = infer(inferer, [row for row in rows if row.labels.count(Label.CHOSEN) > 1])
    return 100 * fmean(
        r.indifferent == row.indifferent for row, r in several if r.labels == row.labels
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, metavar="FOLDER")
    parser.add_argument("--model-dir")
    arguments = parser.parse_args()
    inferer = ChoiceInferer(arguments.model_dir)
    print(f"full name among similar ones: {exact(inferer, similar_name_rows(500, seed=1)):.1f}%")
    foreign = list(foreign_rows())
    print(
        f"foreign, confidently wrong: {len(confidently_wrong(inferer, foreign))} of {len(foreign)}"
    )
    print(f"any or all told apart: {indifference(inferer, acceptance_rows()):.1f}%")
    if not arguments.data:
        return
    for name in ("antnet/mdata", "behaviour/behaviour"):
        rows = read_rows(arguments.data / f"{name}.test.jsonl")
        print(f"{name}, unmoved by shuffling: {unmoved_by_shuffling(inferer, rows):.1f}%")
    for name, strict in itertools.product(("antnet/tdata", "sgd/sgd_yesno"), (False, True)):
        rows = read_rows(arguments.data / f"{name}.test.jsonl")
        false, true = confirmations(inferer, rows, strict)
        print(f"{name}, {strict=}: false yes {false:.1f}%, true yes accepted {true:.1f}%")


if __name__ == "__main__":
    main()

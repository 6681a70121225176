"""Write the training and dev rows: python -m corpus.build --out runs/data [--public DIR]"""

import argparse
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpus import public
from corpus.compose import Composer
from corpus.sources import LANGUAGES, ROOT, acceptance_rows, read_frames, written_rows
from reverseqa_sdk.rows import Row, read_rows, write_rows


def own_sets(split: str, groups: int, seed: int) -> dict[str, list[Row]]:
    """Our own rows. `groups` is how many questions each language fills with frames."""
    sets: dict[str, list[Row]] = {}

    def add(name: str, rows: Iterable[Row]) -> None:
        sets.setdefault(f"{name}.{split}", []).extend(rows)

    for language in LANGUAGES:
        composer = Composer(language, split, seed)
        for name, scenes in ("choice", composer.choices), ("yesno", composer.confirmations):
            add(f"written_{name}", written_rows(scenes))
            for _ in range(2 if split == "train" else 0):
                add(f"varied_{name}", composer.varied(scenes))
        add("framed_choice", composer.framed_choices(groups))
        add("framed_choice", composer.small_talk(groups // 25))
        add("framed_yesno", composer.framed_confirmations(groups // 3))
        add("near_misses", composer.near_misses(max(groups // 3, 100)))
        add("circumstances", composer.circumstantial(groups // 4))
        composer = Composer(language, split, seed, clean=True)
        add("clean_choice", _sensible(composer.framed_choices(groups)))
        add("clean_yesno", _sensible(composer.framed_confirmations(groups // 5)))
    return sets


def _sensible(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if row.kind not in ("foreign", "gibberish", "long"))


def public_sets(folder: Path, seed: int) -> Iterator[tuple[str, list[Row]]]:
    mdata = public.with_narrowing(read_rows(folder / "antnet/mdata.train.jsonl"))
    yield "mdata.train", mdata
    yield "mdata_transformed.train", list(public.transformed(mdata, random.Random(seed)))
    frames = [read_frames(path) for path in sorted((ROOT / "en" / "frames").glob("*.txt"))]
    general = " ".join(frame.text for each in frames for frame in each)
    circa = read_rows(folder / "circa/circa.train.jsonl")
    yield "circa_general.train", public.in_the_words_of(general, circa)
    confirmations = read_rows(folder / "sgd/sgd_yesno.train.jsonl")
    yield "sgd_yesno.train", public.without_amendments(confirmations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--public", type=Path, help="the folder of the public data sets")
    parser.add_argument("--groups", type=int, default=7000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    sets = own_sets("train", arguments.groups, arguments.seed) | own_sets("dev", 130, 0)
    sets["acceptance.dev"] = acceptance_rows()
    if arguments.public:
        sets.update(public_sets(arguments.public, arguments.seed))
    arguments.out.mkdir(parents=True, exist_ok=True)
    for name, rows in sets.items():
        write_rows(arguments.out / f"{name}.jsonl", rows)
        print(f"{name}: {len(rows):,} rows")


if __name__ == "__main__":
    main()

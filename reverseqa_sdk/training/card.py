"""Write a model card from the run that made the model."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from reverseqa_sdk.confidence import DEFAULT_THRESHOLD
from reverseqa_sdk.training.checkpoints import Checkpoint

Figures = Mapping[str, float | None]

_CARD = """\
# UCINet model card

Says which options of a question a reply chooses, in Chinese and English. Written by
`reverseqa export`; load it with `ChoiceInferer(model_dir=...)`.

{layers} encoder layers of width {width} and {vocabulary:,} word pieces, with int8 encoder weights.
Trained for {step:,} steps with seed {seed}, starting from {origin}.

## Data, credits and terms

| File | Passes | Source and terms |
|---|---|---|
{sources}

{notes}\
## Figures

On the dev files, in percent. The confidence was fitted on these same rows. A result is confident
from {threshold}. Accuracy is Eq. 30 of the UCINet paper; exact needs every label of a reply right.

| File | Accuracy | Accuracy before int8 | Macro-F1 | Exact | Confident | Exact when confident |
|---|---|---|---|---|---|---|
{figures}

## Limits

- It reads Chinese and English only.
- Picks that need world knowledge or arithmetic are often missed.
- The confidence holds for replies like those in the dev files. Check it on your own.
"""

_TUNED_CARD = """\
# Fine-tuned UCINet model card

Written by `reverseqa train --from`; load it with `ChoiceInferer(model_dir=...)`. It was fine-tuned
on {rows:,} rows, and on generated replies to their questions.

A trial run that left out {held:,} of the rows gave these figures on them, in percent. The
confidence was fitted on the same rows.

| Measure | Before | After |
|---|---|---|
{figures}

The card of the model that it started from follows, with that model's credits and terms.

---

"""


def write_tuned_card(
    path: Path, earlier: Path, rows: int, before: Figures, after: Figures, held: int
) -> None:
    lines = (table_row(name, _percent(before[name]), _percent(after[name])) for name in before)
    text = _TUNED_CARD.format(rows=rows, held=held, figures="\n".join(lines))
    path.write_bytes(text.encode() + (earlier.read_bytes() if earlier.exists() else b""))


def _percent(value: float | None) -> str:
    return "-" if value is None else f"{value:.1f}"


def write_card(
    path: Path, checkpoint: Checkpoint, figures: Mapping[str, Sequence[Figures]]
) -> None:
    """`figures` holds, for each dev file, the measures of the int8 and the float network."""
    settings, network = checkpoint.settings, checkpoint.network
    origin = (
        f"the model `{Path(settings.start_from).name}`" if settings.start_from else settings.encoder
    )
    lines = []
    for name, (int8, floats) in figures.items():
        later = [int8[key] for key in ("macro_f1", "exact", "confident", "exact_when_confident")]
        values = [int8["accuracy"], floats["accuracy"], *later]
        lines.append(table_row(name, *map(_percent, values)))
    text = _CARD.format(
        layers=network.architecture.layers,
        width=network.architecture.width,
        vocabulary=len(network.embeddings.words),
        step=checkpoint.step,
        seed=settings.seed,
        origin=origin,
        sources="\n".join(
            table_row(Path(source.path).name, f"{source.epochs:g}", source.credit or "Not stated")
            for source in settings.train
        ),
        notes=settings.card_notes and settings.card_notes.strip() + "\n\n",
        threshold=DEFAULT_THRESHOLD,
        figures="\n".join(lines),
    )
    path.write_text(text, encoding="utf-8")


def table_row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in cells) + " |"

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
        lines.append(_table_row(name, *("-" if v is None else f"{v:.1f}" for v in values)))
    text = _CARD.format(
        layers=network.architecture.layers,
        width=network.architecture.width,
        vocabulary=len(network.embeddings.words),
        step=checkpoint.step,
        seed=settings.seed,
        origin=origin,
        sources="\n".join(
            _table_row(Path(source.path).name, f"{source.epochs:g}", source.credit or "Not stated")
            for source in settings.train
        ),
        notes=settings.card_notes and settings.card_notes.strip() + "\n\n",
        threshold=DEFAULT_THRESHOLD,
        figures="\n".join(lines),
    )
    path.write_text(text, encoding="utf-8")


def _table_row(*cells: str) -> str:
    return "| " + " | ".join(" ".join(cell.replace("|", r"\|").split()) for cell in cells) + " |"

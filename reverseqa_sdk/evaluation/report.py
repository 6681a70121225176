"""Write evaluations as one HTML page that needs no other file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reverseqa_sdk import __version__
from reverseqa_sdk.evaluation.intervals import FEWEST_GROUPS, RESAMPLES, group_of
from reverseqa_sdk.evaluation.misreadings import in_words
from reverseqa_sdk.evaluation.scoring import Evaluation
from reverseqa_sdk.evaluation.thresholds import DEFAULT_TARGET, replies_needed, suggest

ERRORS_SHOWN = 50


def write_report(
    path: str | Path,
    evaluations: Mapping[str, Evaluation],
    target: float = DEFAULT_TARGET,
    model: str | None = None,
) -> None:
    """One section for each named evaluation. `target` is the precision to find a threshold for."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        sections=[_section(name, evaluation, target) for name, evaluation in evaluations.items()],
        model=model,
        version=__version__,
        target=100 * target,
        replies_needed=replies_needed(target),
        resamples=RESAMPLES,
        fewest_groups=FEWEST_GROUPS,
        errors_shown=ERRORS_SHOWN,
        in_words=in_words,
    )
    # A lone surrogate in a reply has no UTF-8 form.
    Path(path).write_bytes(page.encode(errors="backslashreplace"))


def _section(name: str, evaluation: Evaluation, target: float) -> dict[str, Any]:
    curve = evaluation.curve()
    return {
        "name": name,
        "rows": len(evaluation.rows),
        "groups": len(set(map(group_of, evaluation.rows))),
        "unit": "group" if any(row.group for row in evaluation.rows) else "question",
        "threshold": evaluation.threshold,
        "figures": evaluation.figures(),
        "intervals": evaluation.intervals(),
        "confusion": evaluation.confusion(),
        "curve": curve,
        "suggestion": suggest(curve, target),
        "errors": evaluation.errors(),
    }

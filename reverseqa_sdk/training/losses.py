"""UCINet's losses, summed over the replies to one question."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from reverseqa_sdk.decoding import Shape, possible_shapes, shape_of
from reverseqa_sdk.networks.fusion import Scores
from reverseqa_sdk.results import Label
from reverseqa_sdk.rows import Row

TEACHER_SHARE = 0.5


def classification_loss(scores: Scores, rows: Sequence[Row]) -> Tensor:
    """Eq. 15, plus the terms that joint decoding needs: the shape, the one pick, indifference."""
    device = scores.labels.device
    labels = torch.tensor([row.labels for row in rows], device=device)
    count = labels.shape[1]
    shapes = [shape_of(row.labels) for row in rows]
    targets = torch.zeros(len(rows), possible_shapes(count))
    for target, shape, row in zip(targets, shapes, rows, strict=True):
        if shape is not None:
            target[shape] = 1
        if row.teacher:
            target[:3].lerp_(torch.tensor(row.teacher), TEACHER_SHARE)
    loss = functional.cross_entropy(
        scores.shapes[:, : targets.shape[1]], targets.to(device), reduction="sum"
    )
    if count > 1:
        # Not the mean: one wrong label spoils the answer however many options there are.
        per_option = functional.cross_entropy(scores.labels.mT, labels, reduction="sum")
        loss = loss + per_option / min(count, 4)
        single = torch.tensor([shape == Shape.ONE for shape in shapes], device=device)
        odds = scores.labels[..., Label.CHOSEN] - scores.labels[..., Label.UNCHOSEN]
        picks = functional.cross_entropy(odds, labels.argmax(1), reduction="none")
        loss = loss + 0.5 * picks[single].sum()
    known = [row.indifferent is not None and row.labels.count(Label.CHOSEN) > 1 for row in rows]
    return loss + functional.binary_cross_entropy_with_logits(
        scores.indifferent,
        torch.tensor([float(bool(row.indifferent)) for row in rows], device=device),
        torch.tensor(known, dtype=torch.float32, device=device),
        reduction="sum",
    )


def triplet_loss(representations: Tensor, rows: Sequence[Row], margin: float) -> Tensor:
    """Eq. 16 over every triplet among the replies, scaled to count once for each reply."""
    device = representations.device
    same = torch.tensor([[a.labels == b.labels for b in rows] for a in rows], device=device)
    positives = same & ~torch.eye(len(rows), dtype=torch.bool, device=device)
    valid = positives.unsqueeze(2) & ~same.unsqueeze(1)
    points = functional.normalize(representations, dim=1)
    distances = torch.cdist(points, points)
    violations = functional.relu(distances.unsqueeze(2) - distances.unsqueeze(1) + margin)
    return (violations * valid).sum() / valid.sum().clamp(min=1) * len(rows)

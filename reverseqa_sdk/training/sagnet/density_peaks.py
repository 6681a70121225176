"""Clustering by density peaks (CFDP; Rodriguez and Laio, 2014), a block of distances at a time."""

from collections.abc import Iterator

import torch
from torch import Tensor

_NEIGHBOUR_SHARES = (0.01, 0.015, 0.02)  # the candidates for d_c give a point this many neighbours
_BLOCK_DISTANCES = 1 << 22


def density_peaks(points: Tensor, clusters: int) -> Tensor:
    """Each point's cluster, at the cut-off distance d_c that has the highest Dunn index."""
    sample = points[:: max(1, len(points) // 2000)]
    cutoffs = torch.pdist(sample).quantile(torch.tensor(_NEIGHBOUR_SHARES))
    densities = torch.empty(len(cutoffs), len(points))
    for rows, distances in _blocks(points):
        for density, cutoff in zip(densities, cutoffs, strict=True):
            density[rows] = (distances <= cutoff).sum(1)
    candidates = [_follow_peaks(points, density, clusters) for density in densities]
    return max(candidates, key=lambda assigned: dunn_index(points, assigned))


def dunn_index(points: Tensor, assigned: Tensor) -> float:
    """The least distance between two clusters, over the greatest within one."""
    gap, diameter = torch.inf, 1e-9
    for rows, distances in _blocks(points, earlier=True):
        together = assigned[rows, None] == assigned[: distances.shape[1]]
        diameter = max(diameter, float((distances * together).max()))
        gap = min(gap, float(distances.masked_fill_(together, torch.inf).min()))
    return gap / diameter


def _follow_peaks(points: Tensor, density: Tensor, clusters: int) -> Tensor:
    """Peaks are dense and far from anything denser. Other points join the nearest denser one."""
    order = density.argsort(descending=True, stable=True)
    gaps, parents = torch.empty(len(points)), torch.empty(len(points), dtype=torch.int64)
    for rows, distances in _blocks(points[order], earlier=True):
        own = distances[:, rows]
        own.masked_fill_(torch.ones_like(own, dtype=torch.bool).triu(), torch.inf)
        gaps[rows], parents[rows] = distances.min(1)
    peaks = (gaps * density[order]).topk(clusters).indices.tolist()
    assigned: list[int] = []
    for rank, parent in enumerate(parents.tolist()):
        assigned.append(peaks.index(rank) if rank in peaks else assigned[parent])
    return torch.tensor(assigned)[order.argsort()]


def _blocks(points: Tensor, earlier: bool = False) -> Iterator[tuple[slice, Tensor]]:
    """Distances from some rows to all points, or with `earlier` to those up to the rows' end."""
    height = max(1, _BLOCK_DISTANCES // len(points))
    for start in range(0, len(points), height):
        rows = slice(start, start + height)
        yield rows, torch.cdist(points[rows], points[: rows.stop] if earlier else points)

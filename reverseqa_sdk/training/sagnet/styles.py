"""Find the styles in a set of replies (Algorithm 1), and name them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from reverseqa_sdk.generation.folder import Style
from reverseqa_sdk.networks.encoder import unpack
from reverseqa_sdk.networks.ucinet import UCINet
from reverseqa_sdk.text.features import Array
from reverseqa_sdk.text.normalise import normalise
from reverseqa_sdk.text.tokenizer import END, START, Tokenizer
from reverseqa_sdk.training.sagnet.density_peaks import density_peaks
from reverseqa_sdk.training.sagnet.templates import Template
from reverseqa_sdk.training.sagnet.traits import TRAITS, traits

_WORDING_LAYERS = 3  # later layers are trained to keep the meaning and to lose the wording
_WORDING_WIDTH, _WORDING_WEIGHT = 12, 0.5
_GROUP_PRIOR = (
    8  # a small group's mean is drawn towards its situation's, as if by this many replies
)
_TELLING = 0.3  # a trait names a cluster if it is this much commoner there than elsewhere
_EXAMPLES = 3


class Vectors(NamedTuple):
    style: Array  # [replies, width]
    traits: Array  # [replies, len(TRAITS)]


def style_vectors(templates: Sequence[Template], network: UCINet, tokenizer: Tokenizer) -> Vectors:
    """Eq. 19, on UCINet's lower layers and the reply's traits."""
    texts = [normalise(template.shown()).text for template in templates]
    marks = np.array(
        [traits(t.words, text) for t, text in zip(templates, texts, strict=True)], float
    )
    distinct, index = np.unique(texts, return_inverse=True)
    wording = centred(_read(distinct.tolist(), network, tokenizer)[index], templates)
    wording = PCA(min(_WORDING_WIDTH, *wording.shape), random_state=0).fit_transform(wording)
    # The root keeps a rare trait from drowning, and from ruling.
    form = centred(marks, templates) / np.sqrt(marks.std(0) + 0.05)
    wording *= _WORDING_WEIGHT * np.linalg.norm(form) / max(np.linalg.norm(wording), 1e-6)
    return Vectors(np.hstack([form, wording]).astype(np.float32), marks)


@torch.no_grad()
def _read(texts: Sequence[str], network: UCINet, tokenizer: Tokenizer) -> Array:
    means = []
    for start in range(0, len(texts), 64):
        batch = [[START, *tokenizer(text).ids, END] for text in texts[start : start + 64]]
        masks = [torch.zeros(len(ids), len(ids)) for ids in batch]
        states = network.embeddings(
            torch.tensor([id_ for ids in batch for id_ in ids]),
            torch.cat([torch.arange(len(ids)) for ids in batch]),
        )
        for layer in network.layers[:_WORDING_LAYERS]:
            states, _ = layer(states, masks, None, None)
        means += [each.mean(0) for each in unpack(states, masks)]
    return torch.stack(means).numpy()


def centred(vectors: Array, templates: Sequence[Template]) -> Array:
    """Each vector less the mean of the replies that mean the same."""
    vectors = _less_mean(vectors, [template.situation for template in templates], 0)
    return _less_mean(vectors, [(t.row.question, t.row.labels) for t in templates], _GROUP_PRIOR)


def _less_mean(vectors: Array, keys: Sequence[Hashable], prior: int) -> Array:
    numbers: dict[Hashable, int] = {}
    groups = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
    sums = np.zeros((len(numbers), vectors.shape[1]), vectors.dtype)
    np.add.at(sums, groups, vectors)
    return np.asarray(vectors - (sums / (np.bincount(groups) + prior)[:, None])[groups])


def cluster(vectors: Array, count: int, method: str, seed: int) -> Array:
    """Each vector's cluster, numbered from the largest down."""
    if method == "k-means":
        assigned = KMeans(count, n_init=8, random_state=seed).fit_predict(vectors)
    else:
        assigned = density_peaks(torch.from_numpy(vectors), count).numpy()
    return np.asarray(np.argsort(np.argsort(-np.bincount(assigned), kind="stable"))[assigned])


def describe(templates: Sequence[Template], marks: Array, assigned: Array) -> tuple[Style, ...]:
    """Name each cluster by the traits that set it apart, and quote its commonest replies."""
    styles: list[Style] = []
    for number in range(assigned.max() + 1):
        members = np.flatnonzero(assigned == number).tolist()
        excess = marks[members].mean(0) - marks.mean(0)
        telling = [TRAITS[n] for n in np.argsort(-excess) if excess[n] >= _TELLING] or ["plain"]
        names = [", ".join(telling[:count]) for count in (1, 2, 3)] + [f"{telling[0]} {number}"]
        examples = []
        for chinese in (False, True):
            shown = Counter(
                templates[i].shown() for i in members if templates[i].chinese == chinese
            )
            examples += [text for text, _ in shown.most_common(_EXAMPLES)]
        taken = {style.name for style in styles}
        name = next(name for name in names if name not in taken)
        styles.append(Style(number, name, tuple(examples)))
    return tuple(styles)

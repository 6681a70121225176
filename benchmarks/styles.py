"""Draw the styles, and compare ways of finding them: python -m benchmarks.styles --plot PNG"""

import argparse
import time
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE
from sklearn.metrics import normalized_mutual_info_score

from benchmarks.workloads import peak_megabytes
from reverseqa_sdk.rows import read_rows
from reverseqa_sdk.runtime.folder import open_ucinet
from reverseqa_sdk.runtime.torch_backend import TorchBackend, load_network
from reverseqa_sdk.training.batches import featurise
from reverseqa_sdk.training.sagnet import styles
from reverseqa_sdk.training.sagnet.settings import GeneratorSettings
from reverseqa_sdk.training.sagnet.templates import general, to_template
from reverseqa_sdk.training.settings import read_settings

_DRAWN = 2500


def fused_vectors(templates, folder):
    """The paper's representation: Eq. 17."""
    backend, vectors = TorchBackend(load_network(folder), "cpu"), []
    for template in templates:
        context, turn = featurise(
            [template.row], folder.tokenizer, folder.architecture.option_slots
        )
        memory = backend.remember(context)
        memory = memory.trimmed(folder.architecture.lower_layers, turn.visible_tokens)
        vectors.append(backend.score(memory, turn).representation[0])
    return np.stack(vectors)


def report(name, vectors, method, templates, marks):
    start = time.process_time()
    assigned = styles.cluster(vectors, 10, method, 0)
    means = np.stack([marks[assigned == number].mean(0) for number in range(assigned.max() + 1)])
    explained = means[assigned].var(0).sum() / marks.var(0).sum()
    following = normalized_mutual_info_score([t.situation[3:] for t in templates], assigned)
    print(
        f"{name}, {method}, {len(vectors):,} replies: NMI with the labels {following:.2f}, traits "
        f"explained {explained:.0%}, largest cluster {np.mean(assigned == 0):.0%}, "
        f"{time.process_time() - start:.0f} s, peak {peak_megabytes():.0f} MB",
        flush=True,
    )


def draw(vectors, assigned, described, path):
    points = TSNE(perplexity=80, max_iter=400, random_state=0).fit_transform(vectors)
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    for style in described:
        own = points[assigned == style.id]
        axes.scatter(*own.T, s=7, label=f"{style.id} {style.name}")
        axes.text(*np.median(own, 0), str(style.id), weight="bold", size=13, ha="center")
    axes.set_axis_off()
    figure.legend(loc="outside right center", markerscale=2.5, frameon=False)
    figure.savefig(path, dpi=110, metadata={"Software": None})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", type=Path, default=Path("configs/sagnet.yaml"))
    parser.add_argument("--plot", type=Path, required=True)
    arguments = parser.parse_args()
    settings, folder = read_settings(arguments.config, GeneratorSettings), open_ucinet(None)
    sources = [list(filter(None, map(to_template, read_rows(s.path)))) for s in settings.train]
    templates = [
        each for source in general(sources, settings.template_questions) for each in source
    ]
    vectors, marks = styles.style_vectors(templates, load_network(folder), folder.tokenizer)
    order = np.random.default_rng(0).permutation(len(templates))
    assigned = styles.cluster(vectors, settings.styles, settings.clustering, settings.seed)
    drawn = order[:_DRAWN]
    draw(
        vectors[drawn], assigned[drawn], styles.describe(templates, marks, assigned), arguments.plot
    )
    some = order[:50_000]
    for method in ("k-means", "density-peaks"):
        report("Ours", vectors[some], method, [templates[n] for n in some], marks[some])
    few = [templates[n] for n in order[:1500]]
    fused = styles.centred(fused_vectors(few, folder), few)
    for name, each in ("Ours", vectors[order[:1500]]), ("Eq. 17", fused):
        report(name, each, "k-means", few, marks[order[:1500]])


if __name__ == "__main__":
    main()

import json

import numpy as np
import pytest

from reverseqa_sdk import AnswerGenerator
from reverseqa_sdk.cli import main
from reverseqa_sdk.generation.folder import open_sagnet
from reverseqa_sdk.generation.placeholders import Cast
from reverseqa_sdk.generation.prompts import Prompter
from reverseqa_sdk.generation.writer import OnnxDecoder
from reverseqa_sdk.questions import parse_question
from reverseqa_sdk.rows import Row, write_rows

REASON = "needs the train extra"
torch = pytest.importorskip("torch", reason=REASON)
pytest.importorskip("sklearn", reason=REASON)

from reverseqa_sdk.generation.torch_decoder import TorchDecoder  # noqa: E402
from reverseqa_sdk.training.sagnet.density_peaks import density_peaks, dunn_index  # noqa: E402
from reverseqa_sdk.training.sagnet.templates import general, to_template  # noqa: E402
from reverseqa_sdk.training.sagnet.trainer import class_weights  # noqa: E402

DRINKS = ("tea", "coffee", "milk")
NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize(
    ("answer", "labels", "words"),
    [
        ("Not MILK, I want tea.", (1, 0, 0), "not <0a> , i want <1a> ."),
        ("coffee and tea", (1, 1, 0), "<1a> and <1b>"),
        ("the second one", (0, 1, 0), "the <place> one"),
        ("no idea", (2, 2, 2), "no idea"),
        ("something with caffeine and crema", (0, 1, 0), None),
        ("not milk, something leafy", (1, 0, 0), None),
        ("cofee", (0, 1, 0), None),
        ("tea for 3", (1, 0, 0), None),
    ],
)
def test_only_a_reply_that_would_suit_other_options_is_a_template(answer, labels, words):
    template = to_template(Row("Which drink?", DRINKS, answer, labels))
    assert (template and " ".join(template.words)) == words


def test_a_wording_is_general_once_it_answers_several_questions():
    rows = [
        Row("喝什么？", ("茶", "水"), "我要茶", (1, 0)),
        Row("喝什么？", ("茶", "水"), "茶很香", (1, 0)),
        Row("去哪？", ("山", "海"), "我要海。", (0, 1)),
    ]
    [kept] = general([list(map(to_template, rows))], 2)
    assert [template.shown() for template in kept] == ["我要A", "我要A。"]


def test_density_peaks_finds_clusters_of_any_size():
    torch.manual_seed(0)
    truth = torch.tensor([0] * 2000 + [1] * 500 + [2] * 100)[torch.randperm(2600)]
    found = density_peaks(torch.randn(2600, 2) + 15 * torch.eye(3)[truth, :2], 3)
    assert len(set(zip(truth.tolist(), found.tolist(), strict=True))) == len(found.unique()) == 3


def test_the_dunn_index_is_the_least_gap_over_the_greatest_diameter():
    points = torch.tensor([[0.0], [1.0], [7.0], [9.0]])
    assert dunn_index(points, torch.tensor([0, 0, 1, 1])) == pytest.approx(3)


def test_rare_styles_weigh_more_unless_balance_is_off():
    counts = torch.tensor([900, 100])
    assert class_weights(counts, 0).tolist() == [1, 1]
    assert class_weights(counts, 0.999999).tolist() == pytest.approx([5 / 9, 5], rel=1e-2)


@pytest.mark.parametrize(
    ("design", "clustering"),
    [
        ({"variant": "bilstm", "rich_features": True}, "k-means"),
        ({"variant": "transformer"}, "density-peaks"),
    ],
)
def test_a_trained_generator_speaks_of_new_options_in_each_style(tmp_path, design, clustering):
    rows = [
        Row("Which one?", options, frame.format(options[pick]), (1 - pick, pick))
        for options in [("tea", "milk"), ("red", "blue"), ("bus", "train")]
        for pick in (0, 1)
        for frame in ("kindly give me {} please", "{}")
    ]
    write_rows(tmp_path / "rows.jsonl", rows)
    config = {
        "train": [{"path": str(tmp_path / "rows.jsonl"), "epochs": 100}],
        "design": design | {"width": 32, "decoder_layers": 1, "word_width": 4},
        "styles": 2,
        "clustering": clustering,
        "batch": 12,
        "rate": 0.01,
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    folders = ["--run", str(tmp_path / "run"), "--out", str(tmp_path / "model")]
    assert main(["train-generator", str(tmp_path / "config.yaml"), *folders]) == 0
    generator = AnswerGenerator("Which one?", ["oak", "pine"], tmp_path / "model", temperature=0)
    assert generator.sample([0, 1], "polite") == "Kindly give me pine please"
    assert generator.sample([1, 0], "terse") == "oak"


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
def test_torch_and_onnx_runtime_agree_on_the_bundled_generator(device):
    folder = open_sagnet(None)
    prompter = Prompter(folder.tokenizer, parse_question("Which drink?", DRINKS), False, False)

    def second_logits(decoder):
        memory, cue, state = decoder.begin(prompter(Cast((0, 1, 0), range(3))), np.array([2]))
        for word in (0, 5):
            logits, state = decoder.step(np.array([word]), memory, cue, state)
        return logits

    expected = second_logits(OnnxDecoder(folder))
    assert second_logits(TorchDecoder(folder, device)) == pytest.approx(expected, abs=0.05)

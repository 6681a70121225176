import json
from pathlib import Path

import attrs
import numpy as np
import pytest

from reverseqa_sdk import ChoiceInferer, InvalidInputError
from reverseqa_sdk.cli import main
from reverseqa_sdk.rows import Row, read_rows, write_rows
from reverseqa_sdk.runtime.architecture import Architecture
from reverseqa_sdk.runtime.folder import open_ucinet

REASON = "needs the train extra"
torch = pytest.importorskip("torch", reason=REASON)
transformers = pytest.importorskip("transformers", reason=REASON)
pytest.importorskip("onnxscript", reason=REASON)

from reverseqa_sdk.networks.quantised import quantise_rows  # noqa: E402
from reverseqa_sdk.networks.ucinet import UCINet  # noqa: E402
from reverseqa_sdk.runtime.onnx_backend import OnnxBackend  # noqa: E402
from reverseqa_sdk.runtime.torch_backend import TorchBackend, load_network, to_tensors  # noqa: E402
from reverseqa_sdk.training.batches import featurise  # noqa: E402
from reverseqa_sdk.training.calibration import read_all  # noqa: E402
from reverseqa_sdk.training.checkpoints import load_checkpoint  # noqa: E402
from reverseqa_sdk.training.losses import triplet_loss  # noqa: E402
from reverseqa_sdk.training.pretrained import load_pretrained  # noqa: E402
from reverseqa_sdk.training.settings import Settings, read_settings  # noqa: E402
from reverseqa_sdk.training.trainer import train  # noqa: E402

DRINKS = ("tea", "coffee", "milk")
ROWS = [
    Row("which drink", DRINKS, "tea please", (1, 0, 0)),
    Row("which drink", DRINKS, "a tea", (1, 0, 0)),
    Row("which drink", DRINKS, "milk please", (0, 0, 1)),
    Row("which drink", DRINKS, "no coffee", (2, 0, 2)),
    Row("which drink", DRINKS, "any", (1, 1, 1), indifferent=True),
    Row("book it", (), "yes", (1,), teacher=(0.1, 0.8, 0.1)),
    Row("book it", (), "no", (0,)),
]
TINY = {"layers": 2, "lower_layers": 1, "width": 64, "heads": 2, "head_width": 32}
SIZES = {"hidden_size": 64, "num_attention_heads": 2, "intermediate_size": 256, "vocab_size": 64}


def save_tokenizer(folder):
    import tokenizers

    words = "tea coffee milk please no yes any which drink book it Paris привет".split()
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *"abcdefghijklmnopqrstuvwxyz茶"]
    model = tokenizers.models.Unigram([(p, -5.0) for p in pieces + [f"▁{w}" for w in words]], 3)
    tokenizer = tokenizers.Tokenizer(model)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, pad_token="<pad>"
    ).save_pretrained(folder)
    english = tokenizers.models.WordLevel({w.lower(): n for n, w in enumerate(words)}, "no")
    fast = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizers.Tokenizer(english))
    fast.save_pretrained(folder / "english")


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    torch.manual_seed(0)
    config = transformers.BertConfig(num_hidden_layers=2, initializer_range=0.1, **SIZES)
    transformers.BertModel(config).save_pretrained(folder)
    save_tokenizer(folder)
    write_rows(folder / "rows.jsonl", ROWS)
    return folder


def write_config(path, encoder, **changes):
    settings = {
        "start_from": None,
        "encoder": str(encoder),
        "english_words": str(encoder / "english"),
        "architecture": TINY,
        "train": [{"path": str(encoder / "rows.jsonl"), "epochs": 60, "credit": "Made up | CC0"}],
        "dev": [str(encoder / "rows.jsonl")],
        "step_tokens": 50,
        "encoder_rate": 1e-3,
        "head_rate": 5e-3,
    }
    path.write_text(json.dumps(settings | changes))
    return str(path)


@pytest.fixture(scope="module")
def run(encoder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    assert main(["train", write_config(folder / "config.yaml", encoder), "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def exported(run):
    assert main(["export", str(run), "--out", str(run / "model")]) == 0
    return run / "model"


def test_the_encoder_computes_what_the_pretrained_model_does(encoder):
    network, tokenizer = load_pretrained(
        str(encoder), str(encoder / "english"), Architecture(**TINY)
    )
    ids = torch.tensor([0, 5, 6, 7, 2])
    states = network.embeddings(ids, torch.arange(5))
    for layer in network.layers:
        states, _ = layer(states, [torch.zeros(5, 5)], None, None)
    expected = transformers.AutoModel.from_pretrained(encoder)(ids[None]).last_hidden_state[0]
    assert torch.allclose(states, expected, atol=0.05)
    assert len(tokenizer("paris").ids) == 1
    assert "привет" not in tokenizer.definition


def test_an_exported_model_has_learnt_its_rows_and_has_a_card(exported):
    results = ChoiceInferer(exported).infer_batch([(r.question, r.options, r.answer) for r in ROWS])
    assert [result.labels for result in results] == [row.labels for row in ROWS]
    assert r"Made up \| CC0" in (exported / "README.md").read_text(encoding="utf-8")


def test_graphs_hold_no_local_paths(exported):
    assert not any(b"site-packages" in graph.read_bytes() for graph in exported.glob("*.onnx"))


def test_a_resumed_run_ends_with_the_same_weights(run, tmp_path):
    command = ["train", str(run / "config.yaml"), "--out", str(tmp_path)]
    main([*command, "--stop-at", "7"])
    assert load_checkpoint(tmp_path).step == 7
    main(command)
    whole, resumed = (load_checkpoint(each).network.state_dict() for each in (run, tmp_path))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_a_run_folder_is_not_reused_with_other_settings(run, encoder, tmp_path, capsys):
    config = write_config(tmp_path / "config.yaml", encoder, seed=1)
    assert main(["train", config, "--out", str(run)]) == 2
    assert "other settings" in capsys.readouterr().err


def test_export_leaves_a_foreign_folder_alone(run, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert main(["export", str(run), "--out", str(tmp_path)]) == 2
    assert (tmp_path / "README.md").read_text() == "mine"


def test_fine_tuning_starts_from_a_model_folder(exported, encoder, tmp_path):
    config = write_config(
        tmp_path / "config.yaml", encoder, start_from=str(exported), head_rate=0, encoder_rate=0
    )
    main(["train", config, "--out", str(tmp_path), "--stop-at", "1"])
    before, after = load_network(open_ucinet(exported)), load_checkpoint(tmp_path).network
    assert torch.equal(before.layers[1].expand.weight, after.layers[1].expand.weight)


@pytest.mark.parametrize(
    "text", ["train: [", "- 1", "{train: [], dev: [], sede: 1}", "{train: [], dev: []}"]
)
def test_a_bad_config_is_refused(tmp_path, text):
    (tmp_path / "config.yaml").write_text(text)
    with pytest.raises(InvalidInputError, match="config"):
        read_settings(tmp_path / "config.yaml", Settings)


def test_a_pruned_model_is_smaller_and_still_reads_its_rows(run, encoder, tmp_path):
    source = [{"path": str(encoder / "rows.jsonl"), "epochs": 10}]
    changes = {"start_from": str(run), "prune_to": 96, "imitation_weight": 1, "train": source}
    config = write_config(tmp_path / "config.yaml", encoder, head_rate=1e-4, **changes)
    assert main(["train", config, "--out", str(tmp_path)]) == 0
    checkpoint = load_checkpoint(tmp_path)
    assert sum(layer.expand.out_features for layer in checkpoint.network.layers) == 2 * 96
    assert labels_read(checkpoint) == [row.labels for row in ROWS]


def labels_read(checkpoint, rows=ROWS):
    readings = read_all(TorchBackend(checkpoint.network, "cpu"), checkpoint, rows)
    return [reading.decoded.labels for reading in readings]


def paper_settings(encoder, rows, **switches):
    settings = read_settings(Path(__file__).parent.parent / "configs" / "paper.yaml", Settings)
    small = {"layers": 1, "lower_layers": 1, "width": 64, "head_width": 32} | switches
    architecture = attrs.evolve(settings.architecture, **small)
    changes = {"train": [{"path": rows, "epochs": 60}], "dev": rows, "step_tokens": 50}
    return attrs.evolve(
        settings, encoder=str(encoder), architecture=architecture, head_rate=5e-3, **changes
    )


def test_the_papers_design_learns_exports_and_obeys_its_switches(encoder, tmp_path):
    rows = [
        Row("您喜欢苹果还是香蕉？", ("苹果", "香蕉"), "当然都喜欢", (1, 1)),
        Row("您喜欢苹果还是香蕉？", ("苹果", "香蕉"), "我都不喜欢", (0, 0)),
        Row("您喜欢北京吗？", (), "一点也不 ✓✓", (0,)),
    ]
    write_rows(tmp_path / "rows.jsonl", rows)
    train(paper_settings(encoder, str(tmp_path / "rows.jsonl")), tmp_path)
    checkpoint = load_checkpoint(tmp_path)
    assert checkpoint.tokenizer("喜欢 北京").spans == [(0, 2), (3, 5)]
    assert main(["export", str(tmp_path), "--out", str(tmp_path / "model")]) == 0
    inferer = ChoiceInferer(tmp_path / "model")
    assert all(inferer.infer(r.question, r.options, r.answer).labels == r.labels for r in rows)

    def scores(**switches):
        architecture = attrs.evolve(checkpoint.network.architecture, **switches)
        network = UCINet(architecture, len(checkpoint.network.embeddings.words))
        network.load_state_dict(checkpoint.network.state_dict(), strict=False)
        inputs = featurise(rows[:2], checkpoint.tokenizer, 1)
        return network.run([[to_tensors(each, "cpu") for each in inputs]])[0].labels

    for switch in {"hops": 1}, {"option_encoding": False}, {"reward_vector": False}:
        assert not torch.allclose(scores(**switch), scores())


def test_the_torch_back_end_reads_replies_together_as_it_does_alone(run):
    checkpoint = load_checkpoint(run)
    backend = TorchBackend(checkpoint.network, "cpu")
    alone = [read_all(backend, checkpoint, [row])[0].confidence for row in ROWS]
    together = [reading.confidence for reading in read_all(backend, checkpoint, ROWS)]
    assert together == pytest.approx(alone, abs=1e-4)


def test_replies_that_share_a_question_in_training_do_not_see_each_other(run):
    checkpoint = load_checkpoint(run)

    def score(rows):
        inputs = featurise(rows, checkpoint.tokenizer, 2)
        [scores] = checkpoint.network.run([[to_tensors(each, "cpu") for each in inputs]])
        return scores.labels.detach().numpy()

    alone = np.concatenate([score([row]) for row in ROWS[:5]])
    assert score(ROWS[:5]) == pytest.approx(alone, abs=1e-3)


NO_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=NO_GPU)])
def test_torch_and_onnx_runtime_agree_on_the_bundled_model(device):
    folder = open_ucinet(None)
    backends = OnnxBackend(folder), TorchBackend(load_network(folder), device)
    for row in ROWS:
        context, turn = featurise([row], folder.tokenizer, folder.architecture.option_slots)
        sizes = folder.architecture.lower_layers, turn.visible_tokens
        memories = (each.remember(context).trimmed(*sizes) for each in backends)
        int8, floats = (b.score(m, turn).shapes for b, m in zip(backends, memories, strict=True))
        assert int8 == pytest.approx(floats, abs=0.8)


def test_export_keeps_a_change_that_is_smaller_than_an_int8_step():
    torch.manual_seed(0)
    levels, scales = quantise_rows(torch.randn(200, 200), 63)
    change = 0.2 * torch.randn(200, 200).sign() * (levels.abs() < 62)
    moved, _ = quantise_rows((levels + change) * scales, 63)
    assert ((moved - levels) * change).sum() / change.square().sum() == pytest.approx(1, abs=0.05)
    assert torch.equal(quantise_rows(levels * scales, 63)[0], levels)


def test_the_triplet_loss_wants_like_replies_nearer_than_unlike_ones():
    near, far = [1.0, 0.0], [0.0, 1.0]
    assert triplet_loss(torch.tensor([near, near, far]), ROWS[:3], 0.5) == 0
    assert triplet_loss(torch.tensor([near, near, near]), ROWS[:3], 0.5) == pytest.approx(1.5)


def test_the_teacher_gives_each_row_its_chances(tmp_path):
    config = transformers.DebertaV2Config(
        num_hidden_layers=6,
        relative_attention=True,
        position_buckets=256,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        pooler_hidden_size=64,
        id2label=dict(enumerate(["entailment", "neutral", "contradiction"])),
        label2id={"entailment": 0, "neutral": 1, "contradiction": 2},
        **SIZES,
    )
    transformers.DebertaV2ForSequenceClassification(config).save_pretrained(tmp_path)
    save_tokenizer(tmp_path)
    write_rows(tmp_path / "in.jsonl", [Row("book it", (), "yes", (1,)), ROWS[-1]])
    out = tmp_path / "out.jsonl"
    assert (
        main(["teach", str(tmp_path / "in.jsonl"), "--out", str(out), "--teacher", str(tmp_path)])
        == 0
    )
    assert [sum(row.teacher) for row in read_rows(out)] == pytest.approx([1, 1])

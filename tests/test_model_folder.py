import json
import shutil
from pathlib import Path

import pytest

from reverseqa_sdk import ChoiceInferer, ModelError
from reverseqa_sdk.runtime.folder import BUNDLED

ITEM = ("Tea or coffee?", ["tea", "coffee"], "no tea for me")


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED / "ucinet", tmp_path / "模型 copy")


def test_a_copy_gives_the_same_result(folder, inferer):
    assert ChoiceInferer(folder).infer(*ITEM) == inferer.infer(*ITEM)


def test_a_missing_folder_says_what_to_give(tmp_path):
    with pytest.raises(ModelError, match="reverseqa export"):
        ChoiceInferer(tmp_path / "nothing")


@pytest.mark.parametrize(
    "name", ["weights.safetensors", "turn.onnx", "tokenizer.json", "config.json"]
)
def test_a_truncated_file_is_named(folder, name):
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=f"corrupt: {name}"):
        ChoiceInferer(folder)


def test_a_lost_file_is_named(folder):
    (folder / "context.onnx").unlink()
    with pytest.raises(ModelError, match=r"context\.onnx"):
        ChoiceInferer(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "config.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="Upgrade"):
        ChoiceInferer(folder)


def test_a_format_1_folder_still_reads_the_rows_that_it_learnt():
    inferer = ChoiceInferer(Path(__file__).parent / "stored" / "ucinet-format-1")
    drinks = ["tea", "coffee", "milk"]
    assert inferer.infer("which drink", drinks, "milk please").labels == (0, 0, 1)
    assert inferer.infer("which drink", drinks, "no coffee").labels == (2, 0, 2)
    assert inferer.infer("which drink", drinks, "any").indifferent


def test_a_folder_that_changes_is_checked_again(folder):
    ChoiceInferer(folder)
    (folder / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match="checksum"):
        ChoiceInferer(folder)


def test_a_folder_of_links_works_as_in_a_hub_cache(tmp_path, inferer):
    for file in (BUNDLED / "ucinet").iterdir():
        (tmp_path / file.name).symlink_to(file)
    assert ChoiceInferer(tmp_path).infer(*ITEM) == inferer.infer(*ITEM)


def test_the_bundled_model_keeps_to_its_share_of_the_wheel():
    assert sum(file.stat().st_size for file in (BUNDLED / "ucinet").iterdir()) < 38e6

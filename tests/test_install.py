"""Installs need no network here: the new environment borrows only the declared dependencies."""

import json
import shutil
import subprocess
import sys
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet"]


def link_dependencies(requirements, site, seen):
    for requirement in map(Requirement, requirements or []):
        wanted = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if wanted and requirement.name not in seen:
            seen.add(requirement.name)
            distribution = metadata.distribution(requirement.name)
            for top in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
                if not (site / top).exists():
                    (site / top).symlink_to(distribution.locate_file(top))
            link_dependencies(distribution.requires, site, seen)


@pytest.mark.skipif(sys.platform == "win32", reason="links folders")
@pytest.mark.parametrize("origin", ["folder", "git"])
def test_a_built_wheel_infers_in_a_clean_environment(tmp_path, origin):
    if origin == "git" and not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("needs a git checkout")
    source = f"git+{ROOT.as_uri()}" if origin == "git" else ROOT
    build = ["wheel", "--no-deps", "--no-index", "--no-build-isolation", "-w", tmp_path, source]
    subprocess.run([*PIP, *build], check=True)
    [wheel] = tmp_path.glob("reverseqa_sdk-*-py3-none-any.whl")
    assert wheel.stat().st_size <= 50e6

    venv.create(tmp_path / "env", symlinks=True)
    scripts = tmp_path / "env" / "bin"
    install = ["--python", scripts / "python", "install", "--no-deps", "--no-index", wheel]
    subprocess.run([*PIP, *install], check=True)
    [site] = (tmp_path / "env" / "lib").glob("*/site-packages")
    [installed] = metadata.distributions(path=[str(site)])
    link_dependencies(installed.requires, site, set())

    assert not (site / "torch").exists()
    assert (site / "reverseqa_sdk" / "py.typed").exists()
    command = [scripts / "reverseqa", "infer", "--json", "-q", "要哪个？", "-o", "茶", "咖啡"]
    printed = subprocess.check_output([*command, "-a", "我要第二个"], cwd=tmp_path, env={})
    assert json.loads(printed)["chosen"] == ["咖啡"]
    subprocess.run([scripts / "python", "-c", "import reverseqa_fsm"], cwd=tmp_path, check=True)
    refusal = subprocess.run(
        [scripts / "reverseqa", "export", "a", "--out", "b"], capture_output=True
    )
    assert b"[train]" in refusal.stderr

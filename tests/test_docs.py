"""The examples in the README and the manual run, and print what the pages say."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from reverseqa_sdk.cli import main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
NEEDS = {"rasa.md": ["rasa_sdk"], "state-machines.md": ["transitions", "statemachine"]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run(page):
    for module in NEEDS.get(page.name, []):
        pytest.importorskip(module, reason=f"needs {module}")
    names = {"__name__": __name__}
    for block in blocks(page, "python"):
        if block.startswith(">>>"):
            example = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert not runner.run(example, clear_globs=False).failed
            names = example.globs
        else:
            exec(block, names)


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_print_what_is_shown(page, capsys):
    def rounded(text):  # int8 results differ a little between CPUs
        return re.sub(r"[01]\.\d+", "p", text)

    for block in blocks(page, "console"):
        command, shown = block.split("\n", 1)
        assert main(shlex.split(command.split("reverseqa ", 1)[1])) == 0
        assert rounded(capsys.readouterr().out) == rounded(shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

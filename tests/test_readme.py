"""Runs the examples of the README and the docs."""

import re
import shlex
import shutil

import pytest

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def code(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if code(p, "python")], ids=lambda p: p.name)
def test_python_examples_print_what_they_say(page, capsys):
    names = {}
    for block in code(page, "python"):
        exec(block, names)
        assert capsys.readouterr().out.splitlines() == re.findall(r"^ *# => (.*)", block, re.M)


def test_the_readmes_commands_on_the_examples(cli):
    commands = re.findall(r"spacy-ddi (extract examples[^\n#]*)", "".join(code(PAGES[0], "sh")))
    assert len(commands) > 1
    for command in commands:
        status, _, summary = cli(*shlex.split(command))
        assert status == 0
        assert " 0 interaction" not in summary


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https:)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []

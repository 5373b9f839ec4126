import hashlib
import shutil

import pytest
import spacy
import srsly
from spacy.util import load_config, registry

from spacy_ddi.cli.running import run_command
from spacy_ddi.project import fetching, studies
from tests.conftest import ROOT


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project whose one asset is a local file that holds b"corpus"."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "remote.zip").write_bytes(b"corpus")
    source = {
        "url": (tmp_path / "remote.zip").as_uri(),
        "checksum": hashlib.md5(b"corpus").hexdigest(),
    }
    srsly.write_yaml("project.yml", {"assets": [{"dest": "assets/corpus.zip", **source}]})
    (tmp_path / "copies").mkdir()
    return tmp_path


def step(*arguments):
    run_command(
        "project", "", [fetching.add_command, studies.add_command], list(map(str, arguments))
    )


def test_fetch_downloads_or_copies(project):
    step("fetch", "assets/corpus.zip", "--copies", "assets")
    (project / "assets/corpus.zip").rename(project / "copies/corpus.zip")
    (project / "remote.zip").unlink()
    step("fetch", "assets/corpus.zip", "--copies", "copies")
    assert (project / "assets/corpus.zip").read_bytes() == b"corpus"


@pytest.mark.parametrize(
    ("copies", "message"),
    [("copies", "MD5 digest"), ("absent", "no such file"), ("assets", "cannot download")],
)
def test_fetch_fails_with_one_line(project, capsys, copies, message):
    (project / "copies/corpus.zip").write_bytes(b"other")
    (project / "remote.zip").unlink()
    with pytest.raises(SystemExit, match="1"):
        step("fetch", "assets/corpus.zip", "--copies", copies)
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (project / "assets/corpus.zip").exists()


@pytest.mark.slow
def test_a_study_resumes_but_repeats_a_changed_run(project, toy_docbins, capsys):
    shutil.copytree(ROOT / "configs", project / "configs")

    def run(filters):
        small = {"components.ddi_relation.model.filters": filters, "training.max_epochs": 1}
        plan = {"config": "configs/cnn.cfg", "runs": {"small": small}}
        srsly.write_yaml(studies.STUDIES, {"trial": plan})
        step("study", "trial", toy_docbins, "studies")
        return "already done" not in capsys.readouterr().out

    assert [run(4), run(4), run(5)] == [True, False, True]
    assert len((project / "studies/trial/small/test.txt").read_text().splitlines()) == 24


def test_every_run_of_every_study_builds():
    spacy.blank("en")
    for plan in srsly.read_yaml(ROOT / studies.STUDIES).values():
        for run in plan["runs"].values():
            settings = plan.get("settings", {}) | run
            config = load_config(ROOT / plan["config"], overrides=settings, interpolate=True)
            model = registry.resolve({"model": config["components"]["ddi_relation"]["model"]})
            assert model["model"].name in plan["config"]

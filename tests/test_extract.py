import io
import json
import textwrap

import pytest
from spacy.util import load_model

from tests.helpers import FOUND, MECHANISM, TEXT

LABEL = f"""Interactions \u2013 \u201cnote\u201d

{TEXT} Cimetidine may enhance the effect of beta-blockers (5 µg).
"""


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch, bundled):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "label.txt").write_text(LABEL, "utf-8")
    threshold = bundled.get_pipe("ddi_relation").threshold
    load = {"spacy_ddi": bundled}
    # Loading the same weights for each test would take most of the time.
    monkeypatch.setattr("spacy.load", lambda name: load.get(name) or load_model(name))
    yield
    bundled.get_pipe("ddi_relation").threshold = threshold


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_records(cli):
    status, output, errors = cli("extract", "label.txt")
    assert (status, errors) == (0, "1 file(s), 1 document(s), 3 interaction(s).\n")
    first, *_ = found = records(output)
    assert 0.5 < first.pop("score") <= 1
    assert first == {
        "source": "label.txt",
        "doc_id": "label",
        "title": None,
        "url": None,
        "section": None,
        "sentence": MECHANISM,
        "type": "mechanism",
        "drug1": {
            "text": "Clarithromycin",
            "start": 0,
            "end": 14,
            "label": "drug",
            "id": "DB01211",
            "name": "clarithromycin",
        },
        "drug2": {
            "text": "simvastatin",
            "start": 54,
            "end": 65,
            "label": "drug",
            "id": "DB00641",
            "name": "simvastatin",
        },
    }
    assert len(found) == 3
    for record in found:
        for drug in (record["drug1"], record["drug2"]):
            assert record["sentence"][drug["start"] : drug["end"]] == drug["text"]


@pytest.mark.parametrize(
    "content",
    [
        LABEL.replace(" ", "\n").encode(),
        LABEL.replace("beta-", "beta-\n").encode(),
        textwrap.indent(LABEL.replace(". ", ".\n"), "  ").replace("\n", "\r\n").encode(),
        LABEL.encode("utf-8-sig"),
        LABEL.encode("utf-16"),
        LABEL.encode("cp1252"),
        LABEL.replace(" ", "\u00a0").encode(),
        LABEL.replace(" ", "\u00a0").encode("cp1252"),
    ],
    ids=["wrapped", "hyphen", "crlf", "bom", "utf-16", "cp1252", "nbsp", "nbsp-cp1252"],
)
def test_a_file_as_people_save_it(cli, tmp_path, content):
    clean = cli("extract", "label.txt")
    (tmp_path / "label.txt").write_bytes(content)
    assert cli("extract", "label.txt") == clean


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert [record["type"] for record in records(cli("extract")[1])] == [kind for *_, kind in FOUND]


def test_a_table_keeps_text_as_text(cli, tmp_path):
    (tmp_path / "label.txt").write_text(f"[bold]\x1b[2J {MECHANISM}")
    _, output, _ = cli("extract", "label.txt", "--format", "table")
    assert all(part in output for part in ("Drug 1", "simvastatin", "mechanism", "[bold]"))
    assert "\x1b" not in output


def test_threshold(cli):
    assert cli("extract", "label.txt", "--threshold", 1)[:2] == (0, "")


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\r\n"])
def test_empty_text_gives_nothing(cli, tmp_path, content):
    (tmp_path / "label.txt").write_bytes(content)
    assert cli("extract", "label.txt")[:2] == (0, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "absent.txt: No such file"),
        (["image.png"], "image.png: this is not a text file"),
        (["label.txt", "--model", "absent"], "absent: cannot load this pipeline"),
        (["label.txt", "--threshold", "7"], "from 0 to 1"),
        (["label.txt", "--type", "advice"], "Choose from advise"),
        (["label.txt", "--format", "xlsx"], "Name an output"),
        (["label.txt", "-o", "label.txt"], "also an input"),
        (["label.txt", "-o", "out.doc"], "names no format"),
        (["label.txt", "-o", "absent/out.jsonl"], "folder that exists"),
    ],
)
def test_bad_input_gets_one_line(cli, tmp_path, arguments, message):
    (tmp_path / "image.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)))
    status, output, errors = cli("extract", *arguments)
    assert (status, output, errors.count("\n")) == (1, "", 1)
    assert message in errors


def test_a_bad_file_costs_the_others_nothing(cli, tmp_path):
    status, _, errors = cli("extract", "absent.txt", "label.txt", "-o", "out.jsonl")
    assert status == 1
    assert "Skipped: 1 bad file" in errors
    assert len(records((tmp_path / "out.jsonl").read_text())) == 3


def test_a_failed_run_leaves_the_old_output(cli, tmp_path):
    (tmp_path / "out.jsonl").write_text("old")
    assert cli("extract", "absent.txt", "-o", "out.jsonl")[0] == 1
    assert (tmp_path / "out.jsonl").read_text() == "old"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["label.txt", "out.jsonl"]


@pytest.mark.slow
def test_two_jobs_give_the_same(cli):
    inputs = ["label.txt"] * 40
    assert cli("extract", *inputs, "--jobs", 2) == cli("extract", *inputs)


def test_a_folder_to_a_report_twice(cli, tmp_path):
    (tmp_path / "image.png").write_bytes(b"\x89PNG\r\n")
    for _ in range(2):
        status, _, summary = cli("extract", ".", "-o", "report.html")
        assert (status, summary) == (
            0,
            "1 file(s), 1 document(s), 3 interaction(s). Skipped: 1 picture(s).\n",
        )
    assert "simvastatin" in (tmp_path / "report.html").read_text("utf-8")


def test_filters_and_pooling(cli):
    [pair] = records(cli("extract", "label.txt", "label.txt", "--drug", "ZOCOR", "--by-pair")[1])
    assert (pair["drug2"]["name"], pair["documents"], pair["statements"]) == ("simvastatin", 1, 2)
    assert [r["type"] for r in records(cli("extract", "label.txt", "--type", "advise")[1])] == [
        "advise"
    ]

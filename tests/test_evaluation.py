import json
import re
import zipfile

import pytest
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_ddi import Interaction
from spacy_ddi.corpus.gold_sets import read_set_holding
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.evaluation.runs import Outcome, read_run, score_run
from spacy_ddi.evaluation.scorer import score_relations
from spacy_ddi.evaluation.significance import mcnemar
from tests import toy_corpus


def counts(scores, prefix=""):
    return tuple(scores[prefix + key] for key in ("tp", "fp", "fn"))


def test_an_unfound_pair_is_a_miss_and_a_wrong_type_is_two_errors(nlp):
    references = [example.reference for example in toy_corpus.examples(nlp)[:4]]
    a, b, _, d = references
    predicted = [
        a._.ddis,
        [Interaction(*b.spans["drugs"], "int")],
        [],
        [Interaction(d[0:2], d[3:4], "int")],
    ]
    gold = [doc._.ddis for doc in references]
    scores = score_relations(zip(references, predicted, gold, strict=True), mentions="raw")
    assert counts(scores, "ddi_raw_") == (1, 2, 3)
    assert counts(scores["ddi_raw_detection"]) == (2, 1, 2)
    assert counts(scores["ddi_raw_per_type"]["int"]) == (0, 2, 1)


def test_spacys_own_evaluation_names_the_mentions_used(nlp):
    doc = toy_corpus.annotate(
        nlp, "{} increases the plasma levels of {}.", ["It", "them"], "mechanism"
    )
    scores = nlp.evaluate([Example(nlp.make_doc(doc.text), doc)])
    assert (scores["ddi_gold_f"], scores["ddi_raw_f"]) == (1, 0)


def test_evaluate_command(cli, toy_archive, tmp_path):
    status, output, _ = cli("evaluate", toy_archive, "-o", tmp_path / "scores.json")
    assert status == 0
    assert all(part in output for part in ("gold drug mentions", "raw text", "advise", "detection"))
    pairs, drugs = json.loads((tmp_path / "scores.json").read_text()).values()
    assert pairs["ddi_gold_tp"] + pairs["ddi_gold_fn"] == 15
    assert drugs["drugs_f"] > 0.9
    assert "ddi_gold_f" not in drugs


@pytest.mark.parametrize(
    ("task", "name", "prefix"), [("9.2", "test", "ddi_gold_"), ("9.1", "test-drugs", "drugs_")]
)
def test_a_run_file_scores_as_its_pipeline(cli, toy_archive, tmp_path, task, name, prefix):
    cli("predict", toy_archive, "--task", task, "-o", tmp_path / "run.txt")
    cli("evaluate", toy_archive, "-o", tmp_path / "scores.json")
    direct = json.loads((tmp_path / "scores.json").read_text())[f"{toy_archive}:{name}"]
    _, output, _ = cli("score", tmp_path / "run.txt", "--gold", toy_archive, "--json")
    assert counts(json.loads(output)["micro"]) == counts(direct, prefix)


LINE = "toy.t00.s0|toy.t00.s0.e1|toy.t00.s0.e0|1|mechanism"


def test_omitted_pairs_are_misses(cli, toy_archive, tmp_path):
    (tmp_path / "run.txt").write_text(f"\r\n{LINE.replace('mechanism', 'MECHANISM')}\r\n", "utf-16")
    _, output, _ = cli("score", tmp_path / "run.txt", "--gold", toy_archive, "--json")
    micro = json.loads(output)["micro"]
    assert micro == {"tp": 1, "fp": 0, "fn": 14, "p": 1, "r": 1 / 15, "f1": pytest.approx(1 / 8)}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (LINE.replace("|1|", "|yes|"), "cannot read"),
        (LINE.replace("mechanism", "null"), "cannot read"),
        (LINE.replace("e1", "e7"), "no such pair"),
        (LINE.replace("t00", "t99"), "no sentence"),
        (LINE.replace("mechanism", "effect"), "otherwise"),
    ],
)
def test_a_bad_line_is_named(cli, toy_archive, tmp_path, line, message):
    (tmp_path / "run.txt").write_text(f"{LINE}\n{line}\n")
    status, _, errors = cli("score", tmp_path / "run.txt", "--gold", toy_archive)
    assert status == 1
    assert re.search(f"run.txt: line 2: .*{message}", errors)


def test_agrees_with_the_official_scorer(asset, tmp_path):
    zipfile.ZipFile(asset("scorer-runs.zip")).extractall(tmp_path)
    logs = sorted(tmp_path.glob("*_All_scores.log*"))
    runs = [read_run(next(tmp_path.glob(f"{log.name.split('_All_')[0]}.txt*"))) for log in logs]
    docs = read_set_holding(asset("DDICorpus-2013.zip"), set(runs[0].by_sentence))
    assert len(runs) == 5
    for log, run in zip(logs, runs, strict=True):
        rows = re.findall(r"(?:with type (\w+)\s+)?tp\t.*\n(\d+)\t(\d+)\t(\d+)", log.read_text())
        detection, overall, *by_type = [(kind, tuple(map(int, row))) for kind, *row in rows]
        scores = score_run(run, docs)
        assert {kind: counts(row) for kind, row in scores["per_type"].items()} == dict(by_type)
        if sum(map(len, run.by_sentence.values())) == 5716:
            assert (counts(scores["detection"]), counts(scores)) == (detection[1], overall[1])


def test_mcnemar():
    def outcomes(right):
        return [Outcome(None, None, "int", "int" if each else None) for each in right]

    result = mcnemar(outcomes([1] * 15 + [0] * 5 + [1] * 9), outcomes([0] * 15 + [1] * 14))
    assert result == pytest.approx({"chi2": 81 / 20, "p": 0.0442}, abs=1e-4)


def write_run(path, docbin, keep):
    lines = [
        f"{ddi.drug1.id_.rpartition('.')[0]}|{ddi.drug1.id_}|{ddi.drug2.id_}|1|{ddi.type}\n"
        for doc in read_docs(docbin, Vocab())
        for ddi in doc._.ddis
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(lines[:keep]))
    return path


def test_compare(cli, toy_docbins, tmp_path):
    runs = [write_run(tmp_path / f"{n}.txt", toy_docbins / "test.spacy", n) for n in (15, 5)]
    result = json.loads(cli("compare", *runs, "--gold", toy_docbins, "--json")[1])
    assert list(result["runs"].values()) == [
        {"f1": 1, "interval": [1, 1]},
        {"f1": 0.5, "interval": [0, 1]},
    ]
    assert (result["pairs"][0]["difference"], result["pairs"][0]["chi2"]) == (0.5, 8.1)


def test_report_shows_dev_errors_alone_and_as_text(cli, toy_docbins, tmp_path):
    pytest.importorskip("matplotlib")
    for split in ("dev", "test"):
        write_run(tmp_path / "<i>" / f"{split}.txt", toy_docbins / f"{split}.spacy", 8)
        write_run(tmp_path / "whole" / f"{split}.txt", toy_docbins / f"{split}.spacy", 99)
    assert cli("report", tmp_path, "--gold", toy_docbins, "-o", tmp_path / "report.html")[0] == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert (page.count("<svg"), page.count("<mark>")) == (4, 4)
    assert "&lt;i&gt;: 2 errors" in page
    assert "<i>" not in page

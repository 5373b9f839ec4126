"""The component with its bundled weights."""

import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import srsly
from spacy.tokens import Span

from spacy_ddi import InputError, is_annotated
from spacy_ddi.bundle import BUNDLE
from spacy_ddi.pipeline.candidates import MAX_DISTANCE, find_candidates
from spacy_ddi.project.bundling import MAX_BUNDLE_BYTES
from tests.conftest import ROOT
from tests.helpers import ADVICE, FOUND, MECHANISM, TEXT, scores, triples


def with_relation(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation", config=config)
    return nlp


def test_raw_text_to_interactions(nlp, bundled):
    doc = nlp(TEXT)
    assert triples(doc) == triples(bundled(TEXT)) == FOUND
    assert [ddi.sent.text for ddi in doc._.ddis] == [MECHANISM, ADVICE]
    assert all(0.4 <= score <= 1 for score in scores(doc))
    assert not doc.ents
    assert not doc.has_annotation("SENT_START")


@pytest.mark.parametrize("text", ["", " \n", "The tablets are white.", "Take warfarin daily."])
def test_fewer_than_two_drugs_give_nothing_in_silence(nlp, text):
    with warnings.catch_warnings(action="error"):
        doc = nlp(text)
    assert doc._.ddis == ()
    assert is_annotated(doc)


def test_a_denial_is_no_interaction(nlp):
    doc = nlp("Famotidine had no effect on the pharmacokinetics of digoxin.")
    assert len(doc.spans["drugs"]) == 2
    assert doc._.ddis == ()


def test_every_member_of_a_list_is_paired(nlp):
    doc = nlp("Simvastatin should not be used with itraconazole, ketoconazole or ritonavir.")
    partners = ["itraconazole", "ketoconazole", "ritonavir"]
    assert triples(doc) == [("Simvastatin", partner, "advise") for partner in partners]


@pytest.mark.parametrize("case", [str.upper, str.lower, str.title])
def test_letter_case_changes_nothing(nlp, case):
    assert scores(nlp(case(TEXT))) == pytest.approx(scores(nlp(TEXT)))


def test_finds_drugs_newer_than_the_corpus(nlp):
    doc = nlp("Posaconazole increases the exposure of venetoclax, Eliquis and zorvatinib.")
    found = [drug.text for drug in doc.spans["drugs"]]
    assert found == ["Posaconazole", "venetoclax", "Eliquis", "zorvatinib"]


def test_results_do_not_depend_on_the_batch_or_the_thread(nlp):
    texts = [MECHANISM, "", f"{ADVICE[:-1]} {'or with other drugs ' * 20}.", TEXT, "Aspirin."] * 3
    alone = [nlp(text) for text in texts]
    with ThreadPoolExecutor(3) as pool:
        threaded = list(pool.map(nlp, texts))
    for docs in (nlp.pipe(texts), threaded):
        for doc, expected in zip(docs, alone, strict=True):
            assert triples(doc) == triples(expected)
            assert scores(doc) == pytest.approx(scores(expected), abs=1e-4)


def test_eight_bit_arithmetic_agrees_with_float32(nlp, monkeypatch):
    text = (ROOT / "examples/label.txt").read_text() + TEXT
    fast = nlp(text)
    monkeypatch.setattr("spacy_ddi.models.nn.precision._processor_has", lambda *_: False)
    exact = nlp(text)
    assert triples(fast) == triples(exact)
    assert scores(fast) == pytest.approx(scores(exact), abs=0.02)


def test_given_spans_are_the_drugs(nlp):
    doc = nlp.make_doc("Foo increases the plasma concentrations of bar, unlike warfarin.")
    doc.spans["drugs"] = [doc[6:7], doc[0:1]]
    assert triples(nlp(doc)) == [("Foo", "bar", "mechanism")]
    assert len(doc.spans["drugs"]) == 2


def test_only_entities_with_a_drug_label_are_paired(nlp):
    for label, expected in [("CHEMICAL", 1), ("DISEASE", 0), ("PERSON", 0)]:
        doc = nlp.make_doc("Weather increases the plasma concentrations of simvastatin.")
        doc.ents = [Span(doc, 0, 1, label)]
        assert len(nlp(doc)._.ddis) == expected
        assert [entity.label_ for entity in doc.ents] == [label]


def test_labels_and_span_group_are_settings():
    nlp = with_relation(spans_key="meds", drug_labels=["MED"], detect_drugs=False)
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 0, 1, "MED"), Span(doc, 6, 7, "MED")]
    assert triples(nlp(doc)) == FOUND[:1]
    assert list(doc.spans) == ["meds"]


def test_a_rerun_finds_the_drugs_afresh(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[1:5])
    assert triples(nlp(doc)) == FOUND


def test_warns_once_when_nothing_marks_drugs():
    nlp = with_relation(detect_drugs=False)
    with pytest.warns(UserWarning, match="Set detect_drugs to true") as caught:
        nlp(TEXT), nlp(TEXT)
    assert len(caught) == 1


def test_the_docs_own_sentences_hold(nlp):
    doc = nlp.make_doc(MECHANISM)
    doc[3].is_sent_start = True
    assert nlp(doc)._.ddis == ()


def test_after_a_full_pipeline():
    nlp = pytest.importorskip("en_core_web_sm").load()
    entities = [entity.text for entity in nlp(TEXT).ents]
    nlp.add_pipe("ddi_relation")
    doc = nlp(TEXT)
    assert triples(doc) == FOUND
    assert [entity.text for entity in doc.ents] == entities


@pytest.mark.parametrize("count", [3, 150, 1000])
def test_each_pair_within_the_distance_is_in_one_window(count):
    doc = spacy.blank("en")("aspirin with " * count)
    drugs = [doc[n : n + 1] for n in range(0, len(doc), 2)]
    candidates = find_candidates(doc, drugs)
    pairs = [(c.drugs[a].start, c.drugs[b].start) for c in candidates for a, b in c.window.pairs]
    starts = [drug.start for drug in drugs]
    assert sorted(pairs) == [(a, b) for a in starts for b in starts if 0 < b - a <= MAX_DISTANCE]
    assert max(len(c.drugs) for c in candidates) <= MAX_DISTANCE


def test_the_end_of_a_very_long_sentence_is_read(nlp):
    doc = nlp("see the table and " * 400 + MECHANISM)
    assert triples(doc) == FOUND[:1]


def test_an_unused_pipeline_saves_all_its_weights(nlp, tmp_path, monkeypatch):
    with_relation().to_disk(tmp_path)
    data = with_relation().to_bytes()
    expected = scores(nlp(TEXT))
    monkeypatch.setattr("spacy_ddi.pipeline.bundled_pipe.BUNDLE", tmp_path / "gone")
    assert scores(spacy.load(tmp_path)(TEXT)) == expected
    assert scores(with_relation().from_bytes(data)(TEXT)) == expected
    assert "CC BY-NC 4.0" in srsly.read_json(tmp_path / "meta.json")["license"]
    strict = spacy.load(tmp_path, config={"components.ddi_relation.threshold": 1.0})
    assert strict(TEXT)._.ddis == ()


def test_pickles(nlp):
    assert triples(pickle.loads(pickle.dumps(nlp))(TEXT)) == FOUND


def test_an_untrained_model_of_the_users_is_refused():
    with pytest.raises(InputError, match="no weights"):
        with_relation(model={"@architectures": "spacy_ddi.EncoderLSTM.v1", "depth": 2})(TEXT)


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="from 0 to 1"):
        with_relation(threshold=50.0)
    with pytest.raises(InputError, match="Choose from same_name"):
        with_relation(filters=["lists"])


def test_the_default_config_describes_the_bundle(nlp, bundled):
    ours, theirs = nlp.config["components"]["ddi_relation"], bundled.config["components"]
    assert ours == theirs["ddi_relation"]
    assert ours["recognizer"] == theirs["ddi_drugs"]["model"]
    assert sum(path.stat().st_size for path in BUNDLE.rglob("*")) <= MAX_BUNDLE_BYTES


PROCESSES = """
import multiprocessing, sys
import spacy, torch

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    torch.set_num_threads(2)
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation")
    assert len(nlp(sys.argv[2])._.ddis) == 2
    docs = nlp.pipe([sys.argv[2]] * 4, n_process=2, batch_size=1)
    print(*(ddi.drug2.text for doc in docs for ddi in doc._.ddis))
    assert not {"gensim", "matplotlib", "scispacy"}.intersection(sys.modules)
"""


@pytest.mark.slow
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_with_no_import_of_ours(method, tmp_path):
    (tmp_path / "script.py").write_text(PROCESSES)
    command = [sys.executable, "script.py", method, TEXT]
    output = subprocess.check_output(command, cwd=tmp_path, text=True, timeout=180)
    assert output.split() == ["simvastatin", "lamotrigine"] * 4

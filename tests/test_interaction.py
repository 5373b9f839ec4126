"""`doc._.ddis` survives whatever a custom attribute can survive."""

import json
import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_ddi import Interaction, is_annotated
from tests.helpers import FOUND, TEXT, triples


@pytest.fixture
def doc():
    doc = spacy.blank("en")(TEXT)
    doc._.ddis = [
        Interaction(doc[21:22], doc[13:15], "advise", 0.75),
        Interaction(doc[0:1], doc[6:7], "mechanism", 0.5),
    ]
    return doc


def through_docbin(doc):
    data = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(iter(DocBin().from_bytes(data).get_docs(Vocab())))


def through_json(doc):
    return Doc(Vocab()).from_json(json.loads(json.dumps(doc.to_json(underscore=["ddis"]))))


def merged(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[13:15])
        retokenizer.merge(doc[2:5])
    return doc


def split(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["Clarithro", "mycin"], [(doc[0], 0)] * 2)
    return doc


ROUND_TRIPS = [
    lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
    lambda doc: pickle.loads(pickle.dumps(doc)),
    Doc.copy,
    through_docbin,
    through_json,
]


@pytest.mark.parametrize("operation", [*ROUND_TRIPS, merged, split])
def test_survives(doc, operation):
    after = operation(doc)
    assert triples(after) == FOUND
    assert [(type(ddi), ddi.score) for ddi in after._.ddis] == [
        (Interaction, 0.5),
        (Interaction, 0.75),
    ]
    assert after._.ddis[1].sent.text.startswith("Valproic")


def test_survives_joining(doc):
    joined = Doc.from_docs([Doc(doc.vocab, words=["Preface", "."]), doc, doc])
    assert triples(joined) == FOUND * 2


def test_a_slice_keeps_its_own_pairs_alone(doc):
    assert triples(doc[13:].as_doc(copy_user_data=True)) == FOUND[1:]
    assert triples(doc[:6].as_doc(copy_user_data=True)) == []


def test_a_stale_record_makes_no_phantom_pair(doc):
    first = doc[:8].as_doc(copy_user_data=True)
    other = Doc(doc.vocab, words=["word"] * 40)
    assert triples(Doc.from_docs([first, other])) == FOUND[:1]


def test_unannotated_differs_from_no_interaction():
    doc = spacy.blank("en")(TEXT)
    assert doc._.ddis == ()
    assert not is_annotated(doc)
    doc._.ddis = []
    assert is_annotated(through_docbin(doc))


def test_assigning_replaces(doc):
    doc._.ddis = doc._.ddis[1:]
    assert triples(doc) == FOUND[1:]


def test_plain_form_can_be_pickled(doc):
    assert pickle.loads(pickle.dumps(dict(doc._.ddis[0])))["drug2"]["text"] == "simvastatin"


def test_bad_annotation_is_refused_and_changes_nothing(doc):
    other = spacy.blank("en")("Lithium and digoxin")
    with pytest.raises(ValueError, match="different Docs"):
        Interaction(doc[0:1], other[0:1], "effect")
    with pytest.raises(TypeError, match="two Spans"):
        Interaction(doc[0], doc[6], "effect")
    with pytest.raises(ValueError, match="this Doc's own Spans"):
        doc._.ddis = [Interaction(other[0:1], other[2:3], "effect")]
    with pytest.raises(TypeError, match="Interaction"):
        doc._.ddis = [(doc[0:1], doc[6:7], "effect")]
    assert triples(doc) == FOUND


@given(st.lists(st.text("ab.é💊", min_size=1, max_size=4), min_size=2, max_size=12), st.data())
def test_any_pairs_round_trip(words, data):
    doc = Doc(Vocab(), words=words)
    bounds = st.lists(st.integers(0, len(words)), min_size=2, max_size=2, unique=True).map(sorted)
    pairs = data.draw(st.lists(st.tuples(bounds, bounds), max_size=4))
    doc._.ddis = [Interaction(doc[slice(*a)], doc[slice(*b)], "effect") for a, b in pairs]
    after = data.draw(st.sampled_from(ROUND_TRIPS))(doc)
    found = [[[d.start, d.end] for d in (ddi.drug1, ddi.drug2)] for ddi in after._.ddis]
    assert found == sorted(map(sorted, pairs))

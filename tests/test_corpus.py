import random
import zipfile
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_ddi import InputError, is_annotated
from spacy_ddi.corpus import ddi2013
from spacy_ddi.corpus.brat import read_brat
from spacy_ddi.corpus.convert import read_corpus
from spacy_ddi.corpus.ddi_xml import read_ddi_xml
from spacy_ddi.corpus.headings import with_heading
from spacy_ddi.corpus.leakage import HeldOut
from spacy_ddi.corpus.reader import read_docs
from spacy_ddi.corpus.records import to_doc, write_docbin
from spacy_ddi.provenance import provenance
from spacy_ddi.tokenizer import blank_pipeline
from tests import toy_corpus
from tests.helpers import triples

XML = """<document id="d">
<sentence id="d.s0" text="Loop or thiazide diuretics raise lithiumlevels.">
<entity id="e0" charOffset="0-3;17-25" type="group" text="Loop diuretics"/>
<entity id="e1" charOffset="8-25" type="group" text="thiazide diuretics"/>
<entity id="e2" charOffset="33-39" type="drug" text="lithium"/>
<pair id="p0" e1="e0" e2="e1" ddi="false"/>
<pair id="p1" e1="e0" e2="e2" ddi="true" type="mechanism"/>
<pair id="p2" e1="e1" e2="e2" ddi="true" type="mechanism"/>
</sentence></document>"""
BRAT_TEXT = "Zinc is a metal.\nIt binds iron. Copper is another."
BRAT = """T1\tDRUG 0 4\tZinc
T2\tDRUG 26 30\tiron
T3\tDRUG 32 38\tCopper
R1\tMECHANISM Arg1:T2 Arg2:T1
"""


@pytest.fixture(scope="module")
def blank():
    return blank_pipeline()


def from_xml(xml, repairs=None):
    return list(read_ddi_xml(xml.encode(), "file.xml", [] if repairs is None else repairs))


def test_nothing_is_lost_on_the_way_to_a_docbin(tmp_path):
    write_docbin(from_xml(XML), tmp_path / "a.spacy")
    [doc] = read_docs(tmp_path / "a.spacy", Vocab())
    assert [(drug.id_, drug.text, drug.label_) for drug in doc.spans["drugs"]] == [
        ("e0", "Loop", "group"),
        ("e1", "thiazide diuretics", "group"),
        ("e2", "lithium", "drug"),
    ]
    assert [(ddi.drug1.id_, ddi.drug2.id_) for ddi in doc._.ddis] == [("e0", "e2"), ("e1", "e2")]
    assert provenance(doc)["parts"] == {"e0": ((0, 4), (17, 26))}
    assert provenance(doc)["pairs"][0] == ("p0", "e0", "e1")


def test_an_offset_that_is_off_by_one_is_repaired_and_reported():
    repairs = []
    [sentence] = from_xml(XML.replace("33-39", "32-38"), repairs)
    assert sentence.mentions[2].parts == ((33, 40),)
    assert repairs == ["file.xml: e2: moved 'lithium' by +1 character"]


@pytest.mark.parametrize(
    ("good", "bad", "message"),
    [
        ("33-39", "27-31", "e2: the offsets give 'raise'"),
        ("33-39", "33", "e2: charOffset"),
        ('e2="e1"', 'e2="e9"', "p0: there is no mention e9"),
        ('e2="e1"', 'e2="e0"', "p0: it pairs e0 with itself"),
        ('ddi="false"', 'ddi="maybe"', "p0: ddi is 'maybe'"),
        ('id="e1"', 'id="e0"', "e0: two mentions"),
        (' type="drug"', "", "e2: <entity> lacks 'type'"),
        ("</document>", "", "not well-formed"),
    ],
)
def test_a_bad_record_is_named(good, bad, message):
    with pytest.raises(InputError, match=f"file.xml: {message}"):
        from_xml(XML.replace(good, bad))


def test_xml_loads_no_external_entity(tmp_path):
    (tmp_path / "secret").write_text('<sentence id="secret" text="x"/>')
    doctype = f'<!DOCTYPE document [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    sentences = from_xml(doctype + XML.replace("</document>", "&x;</document>"))
    assert [sentence.id for sentence in sentences] == ["d.s0"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_brat_keeps_interacting_drugs_in_one_doc(tmp_path, blank, newline, encoding):
    (tmp_path / "a.txt").write_text(BRAT_TEXT, encoding, newline=newline)
    (tmp_path / "a.ann").write_text(BRAT, encoding, newline=newline)
    docs = [to_doc(sentence, blank) for sentence in read_corpus(tmp_path).splits["train"]]
    assert [triples(doc) for doc in docs] == [[("Zinc", "iron", "mechanism")], []]
    assert [drug.text for drug in docs[1].spans["drugs"]] == ["Copper"]


def test_a_bad_brat_line_is_named():
    with pytest.raises(InputError, match=r"a\.ann: line 5: cannot read 'nonsense'"):
        read_brat(BRAT_TEXT, BRAT + "nonsense", "a.ann", [])


@given(st.text("ab. \né", min_size=1, max_size=40), st.data())
def test_any_brat_mention_keeps_its_characters(blank, text, data):
    text = f"x{text}"
    solid = st.sampled_from([n for n, character in enumerate(text) if not character.isspace()])
    ends = data.draw(st.lists(st.tuples(solid, solid).map(sorted), max_size=4))
    names = [text[first : last + 1] for first, last in ends]
    lines = [
        f"T{n}\tDRUG {first} {last + 1}\t{' '.join(names[n].split())}"
        for n, (first, last) in enumerate(ends)
    ]
    docs = [to_doc(sentence, blank) for sentence in read_brat(text, "\n".join(lines), "a.ann", [])]
    found = {drug.id_: drug.text for doc in docs for drug in doc.spans["drugs"]}
    assert found == {f"T{n}": name for n, name in enumerate(names)}


def test_zipped_and_unpacked_agree_and_split_by_document(toy_archive, tmp_path):
    zipfile.ZipFile(toy_archive).extractall(tmp_path)
    splits = read_corpus(tmp_path).splits
    assert splits == read_corpus(toy_archive).splits
    documents = {name: {sentence.document for sentence in split} for name, split in splits.items()}
    assert {name: len(ids) for name, ids in documents.items()} == {
        "train": 14,
        "dev": 2,
        "test": 3,
        "test-drugs": 1,
    }
    assert documents["train"].isdisjoint(documents["dev"])


def test_the_drug_test_says_nothing_of_pairs(toy_docbins):
    assert not any(map(is_annotated, read_docs(toy_docbins / "test-drugs.spacy", Vocab())))


def test_a_damaged_archive_gets_one_line(cli, toy_archive, tmp_path):
    (tmp_path / "cut.zip").write_bytes(toy_archive.read_bytes()[:500])
    status, _, errors = cli("convert", tmp_path / "cut.zip", tmp_path / "out")
    assert (status, errors.count("\n")) == (1, 1)
    assert "cut.zip: damaged zip archive" in errors


def test_an_archive_that_unpacks_too_far_is_refused(toy_archive, monkeypatch):
    monkeypatch.setattr("spacy_ddi.corpus.archive.MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to over 1,000 bytes"):
        read_corpus(toy_archive)


def test_the_ddi_corpus_has_its_totals(asset):
    conversion = read_corpus(asset("DDICorpus-2013.zip"), dev_every=0)
    positives = {
        name: Counter(bool(pair.type) for sentence in split for pair in sentence.pairs or ())
        for name, split in conversion.splits.items()
    }
    assert (positives["train"].total(), positives["train"][True]) == (27_792, 4021)
    assert (positives["test"].total(), positives["test"][True]) == (5716, 979)
    assert len(conversion.repairs) == 2
    del conversion.splits["test"][-1]
    with pytest.raises(InputError, match="would not be comparable"):
        ddi2013.check_totals(conversion.splits, "copy")


def test_pk_ddi(tmp_path, blank):
    (tmp_path / "a.txt").write_text("Zinc lowers \u03b1-iron, but not copper.", "utf-8")
    columns = ["{} Type", "{}", "{} Span Start", "{} Span End"]
    header = [column.format(role) for role in ("Precipitant", "Object") for column in columns]
    (tmp_path / "all.csv").write_text(
        f"FileName,{','.join(header)},Modality,Interaction Phrase Type\n"
        "a.txt,Active ingredient,Zinc ,0,4,Metabolite,?-iron ,12,18,Positive,Qualitative\n"
        "a.txt,Active ingredient,Zinc ,0,4,Drug product,copper ,28,34,Negative,Qualitative\n"
    )
    [doc] = (to_doc(sentence, blank) for sentence in read_corpus(tmp_path).splits["train"])
    assert triples(doc) == [("Zinc", "\u03b1-iron", "qualitative")]
    assert len(doc.spans["drugs"]) == 3


@pytest.mark.parametrize(
    ("sentence", "leaks"),
    [
        ("WARFARIN should-not be  taken with digoxin", True),
        ("Zorvatinib should not be taken with folic acid.", True),
        ("Warfarin should never be taken with digoxin.", False),
        ("Should not be taken with digoxin.", False),
    ],
)
def test_held_out_sentences_are_known_with_other_drugs(blank, sentence, leaks):
    held_out = HeldOut(example.reference for example in toy_corpus.examples(blank))
    assert (sentence in held_out) == leaks


@pytest.mark.parametrize("seed", range(5))
def test_a_made_up_heading_adds_no_interaction(blank, seed):
    doc = to_doc(from_xml(XML)[0], blank)
    headed = with_heading(doc, random.Random(seed))
    assert headed.text.endswith(f" {doc.text}")
    assert triples(headed) == triples(doc)
    assert len(list(headed.sents)) == 1

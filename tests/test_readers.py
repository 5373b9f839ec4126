import csv
import gzip
import io
import json
import os
import zipfile
from pathlib import Path

import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from spacy_ddi import InputError, read
from spacy_ddi.readers.decoding import decode
from spacy_ddi.readers.markup import blocks

TITLE, BODY = "Zinc and iron.", "Zinc (5 µg) binds iron."
SET_ID = "12345678-1234-1234-1234-123456789abc"
ABSTRACT = f"""<PubmedArticle><MedlineCitation><PMID>77</PMID><Article>
<ArticleTitle><i>Zi</i>nc and iron.</ArticleTitle><Abstract><AbstractText>{BODY}</AbstractText>
<CopyrightInformation>All ours.</CopyrightInformation></Abstract>
<AuthorList><Affiliation>Iron College</Affiliation></AuthorList></Article></MedlineCitation>
</PubmedArticle>"""
BIOC = {
    "id": "77",
    "passages": [
        {"infons": {"type": "title"}, "text": TITLE},
        {"infons": {"type": "abstract"}, "text": "", "sentences": [{"text": BODY}]},
        {"infons": {"section_type": "REF"}, "text": "A cited paper."},
    ],
}
ROW = {"PMID": 77, "Title": TITLE, "Abstract": BODY}
PAPERS = {
    "pubmed": f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE PubmedArticleSet SYSTEM "absent.dtd"><PubmedArticleSet>{ABSTRACT}</PubmedArticleSet>""",
    "jats": f"""<article><front><article-meta><article-id pub-id-type="pmid">77</article-id>
<title-group><article-title>{TITLE}</article-title></title-group><aff>Iron College</aff>
</article-meta></front><body><sec><p>{BODY[:-1]} [<xref ref-type="bibr">1</xref>].</p></sec></body>
<back><ref-list><ref>A cited paper.</ref></ref-list></back></article>""",
    "bioc-xml": f"""<collection><document><id>77</id><passage><infon key="type">title</infon>
<text>{TITLE}</text></passage><passage><text>{BODY}</text></passage></document></collection>""",
    "bioc-json": json.dumps({"documents": [BIOC]}, indent=1, ensure_ascii=False),
    "bioc-list": json.dumps([{"documents": [BIOC]}]),
    "pubtator": f"77|t|{TITLE}\n77|a|{BODY}\n77\t0\t4\tZinc\tChemical\n",
    "medline": f"PMID- 77\nTI  - {TITLE}\nAB  - Zinc (5 µg)\n      binds iron.\nAD  - Home\n",
    "ris": f"TY  - JOUR\nT1  - {TITLE}\nN2  - {BODY}\nAD  - Iron College\nAN  - 77\nER  - \n",
    "abstracts": f"1. J Metals. 2020 Jan;1:2.\n\n{TITLE}\n\nSmith A(1).\n\nAuthor information:\n"
    f"(1)Iron College\n\n{BODY}\n\nDOI: 10.1/x\nPMID: 77\n\nConflict of interest: None.\n",
    "csv": f'PMID,Title,Abstract\n77,{TITLE},"{BODY}"\n',
    "titled": f"Export of 2 May\n;;\npmid;TITLE;abstract\n\n77;{TITLE};{BODY}\n;;\n",
    "pandas": f"pmid,title,text\n77.0,{TITLE},{BODY.replace('iron', '<i>ir</i>on')}\n",
    "tsv": f"pmid\ttitle\ttext\n77\t{TITLE}\t{BODY}\n",
    "jsonl": json.dumps(ROW) + "\n",
    "json": json.dumps([ROW], indent=1),
}


@pytest.fixture
def reading(tmp_path):
    """Reads bytes or text as a file, and gives (passages, error messages)."""

    def run(content, name="file", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        errors = []
        return list(read(tmp_path / name, errors=errors, **options)), list(map(str, errors))

    return run


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode("cp1252"),
        lambda text: gzip.compress(f"\n{text}".encode("utf-16")),
        lambda text: zipped(
            {"a.zip": zipped({"b": text, "c.jpg": b"\xff\xd8\xff\0", "._b": "\0"})}
        ),
    ],
    ids=["clean", "windows", "old-mac", "gzip-utf-16", "nested"],
)
@pytest.mark.parametrize("kind", PAPERS)
def test_every_format_is_known_by_its_content(reading, kind, save):
    [passage], errors = reading(save(PAPERS[kind]))
    assert (passage.doc_id, passage.title, errors) == ("77", TITLE, [])
    assert passage.text == f"{TITLE}\n\n{BODY}"


SPL = f"""<document xmlns="urn:hl7-org:v3"><setId root="{SET_ID}"/><component><structuredBody>
<component><section><subject><manufacturedProduct><manufacturedProduct><name>Ferrex</name>
<asEntityWithGeneric><genericMedicine><name>iron</name></genericMedicine></asEntityWithGeneric>
<part><partProduct><name>Swab</name><ingredient classCode="ACTIB"><ingredientSubstance>
<name>alcohol</name></ingredientSubstance></ingredient></partProduct></part>
</manufacturedProduct></manufacturedProduct></subject></section></component>
<component><section><title>7 INTERACTIONS</title><component><section><title>7.1 Zinc</title>
<text><paragraph>{BODY}</paragraph></text></section></component></section></component>
<component><section><code code="34093-5"/><text>A cited paper.</text></section></component>
</structuredBody></component></document>"""


def test_spl(reading):
    [label], _ = reading(SPL)
    assert (label.doc_id, label.title, label.subject) == (SET_ID, "Ferrex", ("iron", "Ferrex"))
    assert label.url.endswith(f"setid={SET_ID}")
    assert label.sections == (
        ("7 INTERACTIONS", "7 INTERACTIONS"),
        ("7 INTERACTIONS > 7.1 Zinc", f"7.1 Zinc\n\n{BODY}"),
    )


def test_openfda_reads_a_table_from_its_markup_and_once(reading):
    label = {
        "set_id": SET_ID,
        "openfda": {"brand_name": ["Ferrex"], "generic_name": ["IRON"]},
        "drug_interactions": ["See below. Zinc Avoid use Tea Wait an hour Ask us."],
        "drug_interactions_table": [
            "<table><tr><td>Zinc</td><td>Avoid use</td></tr>"
            "<tr><td>Tea</td><td>Wait an hour</td></tr></table>"
        ],
        "references": ["A cited paper."],
    }
    reply = {"meta": {"results": {"total": 2}}, "results": [label, label | {"openfda": {}}]}
    (first, second), _ = reading(json.dumps(reply))
    assert (first.subject, second.subject) == (("IRON", "Ferrex"), ())
    [(name, text)] = first.sections
    assert name == "drug_interactions"
    assert text.split("\n\n") == [
        "See below.",
        "Zinc",
        "Zinc: Avoid use",
        "Tea",
        "Tea: Wait an hour",
        "Ask us.",
    ]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "<p>War<b>far</b>in<sup>a</sup>, C<sub>max</sub>, m<sup>2</sup>,"
            " zinc<sup>1,2</sup></p>",
            ["Warfarin, Cmax, m2, zinc"],
        ),
        (
            "<p>Zinc<footnote>A note.</footnote> binds<br/>iron<br/>Tea</p>",
            ["Zinc binds iron", "Tea", "A note."],
        ),
        (
            "<p>Hi. Avoid:</p><list><item><caption>*</caption>zinc</item><item>tea</item></list>",
            ["Hi.", "Avoid: zinc, tea"],
        ),
        (
            "<p>Avoid:</p><list><item>Zinc. It binds.</item><item>Tea</item></list>",
            ["Avoid: Zinc. It binds.", "Avoid: Tea"],
        ),
        ("<p>Done.</p><list><item>Zinc</item><item>Tea</item></list>", ["Done.", "Zinc", "Tea"]),
        (
            "<table><tr><th>Drug</th><th>Note</th></tr>"
            '<tr><td rowspan="2">Zinc</td><td>Avoid.</td></tr><tr><td>Wait.</td></tr></table>',
            ["Drug", "Note", "Zinc", "Zinc: Avoid.", "Zinc: Wait."],
        ),
        (
            "<table><tr><td>Zinc</td></tr><tr><td>Intervention:</td><td>Avoid.</td></tr></table>",
            ["Zinc", "Intervention:", "Zinc: Avoid."],
        ),
    ],
)
def test_markup(markup, expected):
    assert blocks(etree.fromstring(f"<text>{markup}</text>")) == expected


@given(st.lists(st.tuples(st.sampled_from(["i", "content", "sub"]), st.text("abc", min_size=1))))
def test_inline_markup_never_splits_a_word(parts):
    markup = "".join(f"<{tag}>{text}</{tag}>" for tag, text in parts)
    assert blocks(etree.fromstring(f"<p>x{markup}</p>")) == [
        "x" + "".join(text for _, text in parts)
    ]


def pdf(*pages):
    document = FPDF()
    document.set_font("helvetica", size=11)
    for number, lines in enumerate(pages, 1):
        document.add_page()
        for line in lines and [*lines, str(number)]:
            document.cell(text=line, new_x="LMARGIN", new_y="NEXT", h=6)
        if not lines:
            from PIL import Image

            document.image(Image.new("L", (20, 20)))
    return bytes(document.output())


def test_pdf(reading):
    first = [
        "1. NAME OF THE MEDICINAL PRODUCT",
        "Ferrex 10 mg tablets",
        "4.5 Interaction with others",
    ]
    first += [
        "Zinc salts",
        "When the two are taken within an hour, zinc lowers the absorp-",
        "tion of this medicine and of any other one that has the metal",
    ]
    [label], errors = reading(pdf(first, ["iron in it."], []))
    assert label.subject == ("Ferrex",)
    name, text = label.sections[-1]
    assert name == "4.5 Interaction with others"
    assert text.split("\n\n")[1:] == [
        "Zinc salts",
        "When the two are taken within an hour, zinc lowers the absorption of this medicine and "
        "of any other one that has the metal iron in it.",
    ]
    assert "no text layer on page 3" in errors[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pdf", pdf([]), "may be scanned"),
        ("a.pdf", pdf(["Zinc"])[:200], "cannot open this PDF"),
        ("a.html", "<!DOCTYPE html><html><p>Zinc</p></html>", "unknown format"),
        ("a.docx", zipped({"[Content_Types].xml": ""}), "unknown format"),
        ("a.csv", "a,b\n1,2\n", "no clear text column"),
        ("a.csv", "text,abstract\n1,2\n", r"no clear text column (text or abstract?)"),
        ("a.csv", 'id,text\n1,"open\n2,b\n', "Mend its quotes"),
        ("a.zip", zipped({"a": BODY})[:40], "damaged"),
        ("a.gz", gzip.compress(BODY.encode())[:20], "damaged"),
        (
            "a.gz",
            gzip.compress(zipped({"a": zipped({"b": zipped({"c": zipped({})})})})),
            "nest over 4",
        ),
        ("a.xml", "", "it is empty"),
        ("a.json", '// Exported\n{"text": "Zinc."}', "not JSON"),
        ("a.json", '{"results": [{"text": ', "not JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(reading, name, content, message):
    passages, [error] = reading(content, name)
    assert passages == []
    assert name in error
    assert message in error


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "A."}\n{"text": oops}\n{"text": "B."}\n', "line 2: not JSON"),
        ('{"text": "A."}\n{"text": 5}\n{"text": "B."}\n', "line 2: its 'text' is not text"),
        ("id,text\n1,A.\n2,B.\n3,\n4,a,b\n", "line 5: it has 3 cells"),
        (f"<PubmedArticleSet>{ABSTRACT}{ABSTRACT}<Pubmed", "not well-formed"),
    ],
    ids=["jsonl", "jsonl-type", "csv", "xml"],
)
def test_a_bad_record_costs_the_others_nothing(reading, content, message):
    passages, [error] = reading(content)
    assert len([passage for passage in passages if passage.text]) == 2
    assert message in error


def test_without_a_list_for_errors_the_first_is_raised(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"):
        list(read(tmp_path / "absent"))


def test_the_text_column_can_be_named(reading):
    [passage], _ = reading("Key,My notes\n1,Zinc.\n", "a.csv", text_column="my notes")
    assert (passage.doc_id, passage.text) == ("a:2", "Zinc.")


def test_prose_that_names_a_column_is_prose(reading):
    text = "We read the title, abstract, and more.\nZinc binds iron.\n"
    assert reading(text)[0][0].text.split() == text.split()


def test_xml_loads_no_entity(reading, tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE article [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    [passage], _ = reading(doctype + PAPERS["jats"].replace("binds", "&x;"))
    assert "secret" not in passage.text
    assert "iron" in passage.sections[-1].text


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: zipped({"a": content})])
def test_an_archive_that_expands_too_far_is_refused(reading, monkeypatch, pack):
    monkeypatch.setattr("spacy_ddi.readers.files.MIN_ALLOWANCE", 0)
    passages, [error] = reading(pack(b"Zinc. " * 100_000))
    assert passages == []
    assert "unpacks to over 100 times" in error


@pytest.mark.parametrize("content", ['[{"text": "%s"}]', "<article><p>%s</p></article>", "77|t|%s"])
def test_an_oversized_record_is_refused(reading, monkeypatch, content):
    monkeypatch.setattr("spacy_ddi.readers.decoding.MAX_RECORD_SIZE", 100_000)
    passages, [error] = reading(content % ("Zinc. " * 100_000))
    assert passages == []
    assert "a record has over 100,000" in error


def test_a_sentence_without_end_is_refused(reading):
    assert "no end of sentence" in reading("zinc " * 200_000)[1][0]


def test_a_long_text_is_cut_only_between_sentences(reading):
    sentence = "Give St. John's wort i.v. with zinc."
    passages, _ = reading(f"{sentence}\n" * 6000)
    assert len(passages) > 3
    assert [s for passage in passages for s in passage.text.split("\n\n")] == [sentence] * 6000


@given(
    st.text("abc .\n\u00e9\u00b5\u00ae\u00a0\u2019\u2013", max_size=30),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_decoding(text, encoding):
    text = f"Take {text} daily."
    assert decode(text.encode(encoding), "file") == text


@given(st.lists(st.text('ab,;"\t\n ', max_size=8), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_cells_are_read(tmp_path_factory, cells, delimiter):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    with path.open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
    assert [passage.text.split() for passage in read(path)] == [cell.split() for cell in cells]


@pytest.mark.parametrize("folder", ["spl", "pubmed", "medline", "ris", "jats", "bioc", "pubtator"])
def test_real_files(folder):
    if "DDI_SAMPLES" not in os.environ:
        pytest.skip("DDI_SAMPLES names no folder of real files")
    passages = list(read(Path(os.environ["DDI_SAMPLES"]) / folder))
    assert passages
    assert sum(not passage.title for passage in passages) <= 1
    assert not any("</" in passage.text for passage in passages)

import csv
import json
import shutil

import openpyxl
import pandas
import pytest
from spacy.tokens import DocBin

import spacy_ddi
from spacy_ddi.corpus.convert import read_corpus
from spacy_ddi.corpus.records import to_doc
from spacy_ddi.readers.passage import Passage, Section
from tests.helpers import FOUND, MECHANISM, TEXT, triples

HOSTILE = "=1+1 💊 </script><img src=x onerror=document.title='run'> "
HOSTILE += "Biaxin increases the plasma concentrations of Zocor."


@pytest.fixture(scope="module")
def results(bundled):
    label = (Section("7", "Avoid concomitant use with rifampin."),)
    passages = [
        Passage(
            "a.xml",
            "77",
            (Section("title", "A title"), Section("abstract", TEXT)),
            "A title",
            "https://example.org/77",
        ),
        Passage("b.txt", "b", (Section(None, HOSTILE),)),
        Passage("c.xml", "c", label, subject=("warfarin",)),
    ]
    return list(spacy_ddi.extract(passages, bundled))


def test_records_keep_their_section_and_the_unnamed_subject(results):
    first, *_, last = spacy_ddi.records(results)
    assert (first["section"], first["title"], first["sentence"]) == (
        "abstract",
        "A title",
        MECHANISM,
    )
    assert last["drug2"] == {
        "text": "warfarin",
        "start": None,
        "end": None,
        "label": "drug",
        "id": "DB00682",
        "name": "warfarin",
    }


def test_pooling_joins_the_names_of_an_ingredient(results):
    best, *others = spacy_ddi.pool(spacy_ddi.records(results))
    assert (best["drug1"]["name"], best["drug2"]["id"]) == ("clarithromycin", "DB00641")
    assert (best["types"], best["documents"], len(others)) == (["mechanism"], 2, 2)
    assert best["score"] == max(statement["score"] for statement in best["evidence"])


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({"drugs": ["Coumadin"]}, 1),
        ({"drugs": ["db00641"]}, 2),
        ({"types": ["advise"]}, 2),
        ({"min_score": 1}, 0),
    ],
)
def test_select(results, filters, count):
    assert len(list(spacy_ddi.records(spacy_ddi.select(results, **filters)))) == count


@pytest.mark.parametrize("by_pair", [False, True])
@pytest.mark.parametrize(
    ("name", "load"),
    [("a.csv", pandas.read_csv), ("a.xlsx", pandas.read_excel), ("a.parquet", pandas.read_parquet)],
)
def test_flat_formats_agree(results, tmp_path, name, load, by_pair):
    expected = spacy_ddi.to_dataframe(results, by_pair=by_pair)
    assert len(expected) == (3 if by_pair else 4)
    for given, rows in ((results, len(expected)), ([], 0)):
        spacy_ddi.write(given, tmp_path / name, by_pair=by_pair)
        table = load(tmp_path / name)
        assert list(table.columns) == list(expected.columns)
        for column in ("drug1_name", "drug2_id", "score"):
            assert list(table[column]) == list(expected[column])[:rows]


def test_a_formula_stays_text(results, tmp_path):
    spacy_ddi.write(results[1:2], tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["sentence"] == f"'{HOSTILE}"
    spacy_ddi.write(results[1:2], tmp_path / "a.xlsx")
    [cell] = [
        c for c in openpyxl.load_workbook(tmp_path / "a.xlsx").active[2] if c.value == HOSTILE
    ]
    assert cell.data_type == "s"


def test_xlsx_loses_nothing_past_excels_limits(results, tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_ddi.writers.spreadsheets._SHEET_ROWS", 3)
    monkeypatch.setattr("spacy_ddi.writers.spreadsheets._CELL_CHARACTERS", 50)
    spacy_ddi.write(results, tmp_path / "a.xlsx")
    sheets = [list(sheet.values)[1:] for sheet in openpyxl.load_workbook(tmp_path / "a.xlsx")]
    assert list(map(len, sheets)) == [3, 1]
    assert {MECHANISM[:50], MECHANISM[50:]} <= set(sheets[0][0])


def test_corrections_in_brat_become_training_data(results, bundled, tmp_path):
    spacy_ddi.write(results, tmp_path / "brat", format="brat")
    annotation = tmp_path / "brat/00001_77.ann"
    annotation.write_text(annotation.read_text().replace("advise", "effect"))
    docs = [
        to_doc(sentence, bundled) for sentence in read_corpus(tmp_path / "brat").splits["train"]
    ]
    assert [triple for doc in docs for triple in triples(doc)] == [
        FOUND[0],
        ("Valproic acid", "lamotrigine", "effect"),
        ("Biaxin", "Zocor", "mechanism"),
    ]
    with pytest.raises(spacy_ddi.InputError, match="new or empty folder"):
        spacy_ddi.write(results, tmp_path / "brat", format="brat")


def test_docbin(results, bundled, tmp_path):
    spacy_ddi.write(results, tmp_path / "a.spacy")
    docs = DocBin().from_disk(tmp_path / "a.spacy").get_docs(bundled.vocab)
    assert [doc._.ddis for doc in docs] == [result.doc._.ddis for result in results]


@pytest.mark.parametrize("name", ["a.jsonl", "a.xlsx", "a.parquet", "a.html", "a.spacy"])
def test_a_failure_leaves_the_old_file(results, tmp_path, name):
    def failing():
        yield from results
        raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        spacy_ddi.write(failing(), tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_jsonl_by_pair(results, capsys):
    spacy_ddi.write(results, by_pair=True)
    assert [len(json.loads(line)["evidence"]) for line in capsys.readouterr().out.splitlines()] == [
        2,
        1,
        1,
    ]


def test_render(results):
    pictures = [spacy_ddi.render(result.doc)._repr_html_() for result in results]
    assert [picture.count('class="displacy-arc"') for picture in pictures] == [2, 1, 1]
    assert "<img" not in pictures[1]
    assert "warfarin" in pictures[2]


@pytest.mark.slow
def test_the_page_in_chromium(results, tmp_path):
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    spacy_ddi.write(results, tmp_path / "report.html")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto((tmp_path / "report.html").as_uri())
        rows = page.locator(".pair")
        assert page.inner_text("#count") == "3 pairs, 4 statements"

        rows.first.get_by_label("Evidence").click()
        marked = sorted(page.locator("mark").all_inner_texts())
        assert marked == ["Biaxin", "Clarithromycin", "Zocor", "simvastatin"]
        assert HOSTILE in page.inner_text(".evidence")
        assert page.title() != "run"
        assert page.get_attribute(".evidence a", "href") == "https://example.org/77"

        page.select_option("#type", "advise")
        page.get_by_role("button", name="Drug", exact=True).click()
        assert [row.split()[1] for row in rows.all_inner_texts()] == ["lamotrigine", "rifampin"]
        page.fill("#search", "DB00682")
        assert rows.count() == 1
        rows.get_by_role("button", name="warfarin").click()
        assert page.inner_text("aside h2") == "Partners of warfarin"
        assert page.locator(".partner button").all_inner_texts() == ["rifampin"]

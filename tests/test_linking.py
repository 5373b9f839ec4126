import pytest
import spacy
from spacy.tokens import Doc, Span

from spacy_ddi import InputError, Subject
from spacy_ddi.linking.vocabulary import link
from tests.helpers import MECHANISM, triples
from tests.test_interaction import ROUND_TRIPS


@pytest.mark.parametrize("name", ["Coumadin®", "WARFARIN", "warfarin\nsodium tablets"])
def test_names_of_one_ingredient(name):
    assert link(name) == ("DB00682", "warfarin")


@pytest.mark.parametrize("name", ["warfarine x", "wafrarin", "MTX", "estrogen", "anticoagulants"])
def test_no_link_is_better_than_a_wrong_one(name):
    assert link(name) is None


def test_close_names_stay_apart():
    names = ["omeprazole", "esomeprazole", "magnesium sulfate", "magnesium citrate"]
    assert len({link(name) for name in names}) == 4
    assert link("verapamil hydrochloride").id == "DB00661"


def test_spans_get_ids_and_the_users_are_left_alone(nlp):
    doc = nlp(MECHANISM)
    assert [drug.kb_id_ for drug in doc.spans["drugs"]] == ["DB01211", "DB00641"]
    doc.spans["drugs"] = [Span(doc, 0, 1, "drug", kb_id="mine"), doc[6:7]]
    [ddi] = nlp(doc)._.ddis
    assert (ddi.drug1.kb_id_, ddi.drug2.kb_id_) == ("mine", "DB00641")
    assert ddi.names == ("clarithromycin", "simvastatin")
    assert [drug.kb_id_ for drug in doc.spans["drugs"]] == ["mine", ""]


def test_a_drug_does_not_interact_with_its_own_brand(nlp):
    assert triples(nlp("Zocor increases the plasma concentrations of simvastatin.")) == []


def test_an_abbreviation_resolves_to_its_long_form(nlp):
    doc = nlp("We gave methotrexate (MTX). Probenecid increases the plasma levels of MTX.")
    assert [(ddi.drug2.text, ddi.names[1]) for ddi in doc._.ddis] == [("MTX", "methotrexate")]
    doc = nlp("We gave methotrexate (IV). Probenecid increases the plasma levels of IV.")
    assert "methotrexate" not in [ddi.names[1] for ddi in doc._.ddis]


def test_the_users_vocabulary_comes_first_and_is_saved(tmp_path):
    table = "Our list\n\nID;Name;Synonyms\nX1;macrolide A;clarithromycin|both\nX2;statin B;both\n"
    (tmp_path / "own.csv").write_text(table, "utf-16")
    nlp = spacy.blank("en")
    relation = nlp.add_pipe("ddi_relation")
    relation.use_vocabulary(tmp_path / "own.csv")
    assert link("both", relation.vocabulary) is None
    nlp.to_disk(tmp_path / "saved")
    [ddi] = spacy.load(tmp_path / "saved")(MECHANISM)._.ddis
    assert (ddi.drug1.kb_id_, ddi.names) == ("X1", ("macrolide A", "simvastatin"))
    (tmp_path / "own.csv").write_text("X1,macrolide A\n")
    with pytest.raises(InputError, match=r"own\.csv: no header"):
        relation.use_vocabulary(tmp_path / "own.csv")


def about(nlp, text, *names):
    doc = nlp.make_doc(text)
    doc._.ddi_subject = names
    return nlp(doc)


@pytest.mark.parametrize(
    "text",
    [
        "Avoid concomitant use with rifampin.",
        "Rifampin: Avoid concomitant use.",
        "Do not take this medicine together with rifampin.",
    ],
)
def test_the_unnamed_subject(nlp, text):
    assert nlp(text)._.ddis == ()
    doc = about(nlp, text, "Coumadin", "warfarin")
    for after in (operation(doc) for operation in ROUND_TRIPS):
        [ddi] = after._.ddis
        assert (ddi.drug1.text.lower(), ddi.type) == ("rifampin", "advise")
        assert ddi.drug2 == Subject("Coumadin", "drug", "DB00682", "warfarin")


def test_a_rows_heading_pairs_with_the_named_subject_once(nlp):
    doc = about(nlp, "Clarithromycin, itraconazole: Do not exceed 20 mg Lipitor daily", "Lipitor")
    assert triples(doc) == [
        (drug, "Lipitor", "advise") for drug in ("Clarithromycin", "itraconazole")
    ]
    assert isinstance(doc._.ddis[0].drug2, Span)


def test_no_subject_is_added_where_both_parties_are_named(nlp):
    doc = about(nlp, "Lithium should not be given with diuretics.", "furosemide")
    assert triples(doc) == [("Lithium", "diuretics", "advise")]


def test_the_subjects_names_are_drugs_and_never_pair(nlp):
    text = "Rifampin decreases the plasma levels of HARMONY. Harmony increases the effect of calm."
    assert triples(about(nlp, text, "Harmony", "calm")) == [("Rifampin", "HARMONY", "mechanism")]


@pytest.fixture
def scispacy_pipeline():
    pytest.importorskip("scispacy.abbreviation")
    from scispacy.custom_tokenizer import combined_rule_tokenizer

    nlp = spacy.blank("en")
    nlp.tokenizer = combined_rule_tokenizer(nlp)
    ruler = nlp.add_pipe("entity_ruler")
    names = ["quiet extract", "quiet white willow extract"]
    ruler.add_patterns([{"label": "CHEMICAL", "pattern": name} for name in names])
    yield nlp
    for owner, name in [(Doc, "abbreviations"), (Span, "long_form"), (Span, "kb_ents")]:
        if owner.has_extension(name):
            owner.remove_extension(name)


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("serializable", [False, True])
def test_scispacy_entities_abbreviations_and_tokens(scispacy_pipeline, serializable):
    nlp = scispacy_pipeline
    nlp.add_pipe("abbreviation_detector", config={"make_serializable": serializable})
    nlp.add_pipe("ddi_relation")
    doc = nlp(
        "We gave QWEX (quiet white willow extract). QWEX may enhance warfarin-induced bleeding."
    )
    [ddi] = [ddi for ddi in doc._.ddis if "enhance" in ddi.sent.text]
    assert (ddi.drug1.text, ddi.drug2.text, ddi.names[1]) == (
        "QWEX",
        "warfarin-induced",
        "warfarin",
    )


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_scispacy_linker_ids_count_only_when_exact(scispacy_pipeline):
    from scispacy.candidate_generation import MentionCandidate
    from scispacy.linking import EntityLinker
    from scispacy.linking_utils import Entity

    class Generator:
        """Stands in for the index, which cannot be built beside a current SciPy."""

        class kb:
            cui_to_entity = {c: Entity(c, c, [], [], "known") for c in ("C1", "C2")}  # noqa: RUF012

        def __call__(self, texts, k):
            scores = {"quiet extract": ("C1", 1.0), "valproic acid": ("C2", 0.75)}
            return [[MentionCandidate(scores[t][0], [t], [scores[t][1]])] for t in texts]

    nlp = scispacy_pipeline
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "CHEMICAL", "pattern": "valproic acid"}])
    linker = EntityLinker(candidate_generator=Generator(), resolve_abbreviations=False)
    doc = linker(nlp("The quiet extract increases the plasma concentrations of valproic acid."))
    [ddi] = nlp.add_pipe("ddi_relation")(doc)._.ddis
    assert (ddi.drug1.kb_id_, ddi.drug2.kb_id_) == ("C1", "DB00313")

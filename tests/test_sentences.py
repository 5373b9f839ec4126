import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st

from spacy_ddi.sentences import split_sentences
from spacy_ddi.tokenizer import blank_pipeline
from spacy_ddi.words import split_words

TRICKY_TEXT = st.lists(
    st.sampled_from([*"aB1.!( )\n\r\t\u00a0é-", "i.v.", "St.", "b.i.d.", "The", "\n\n"])
).map("".join)


@pytest.mark.parametrize(
    "sentences",
    [
        ["Give 0.5 mg i.v. over ten minutes.", "Then stop."],
        ["Avoid St. John's wort.", "It induces enzymes."],
        ["They took 20 mg b.i.d. for a week.", "Levels rose."],
        ["They took 20 mg b.i.d.", "Levels rose."],
        ["Azoles (e.g. Nizoral) act\non H. pylori too.", "So do others."],
        ["Avoid this use. ( 5.1 , 7.2 )", "Monitor levels."],
        ["Digoxin: Avoid use ( 7.1 )", "Insulin: Adjust ( 2.3 , 7.4 )", "7.1 Details"],
        ["It was 12.1 ( 4.5 ) ng/mL, see Dosage ( 2.3 ) and Warnings ( 5.1 ) ] ."],
    ],
)
@pytest.mark.parametrize("case", [str, str.upper])
def test_sentences(sentences, case):
    text = case(" ".join(sentences))
    assert [text[a:b] for a, b in split_sentences(text)] == list(map(case, sentences))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_blank_line_ends_a_sentence_and_a_line_break_does_not(newline):
    text = "Heading\n \nA wrapped\nline".replace("\n", newline)
    assert [text[a:b] for a, b in split_sentences(text)] == ["Heading", f"A wrapped{newline}line"]


@given(TRICKY_TEXT)
def test_sentences_lose_only_white_space(text):
    sentences = [text[a:b] for a, b in split_sentences(text)]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


@given(TRICKY_TEXT)
def test_words_ignore_case_and_spacing(text):
    assert split_words(text) == split_words(text.upper().replace(" ", "\u00a0\n"))


@pytest.fixture(scope="module")
def tokenizer():
    return blank_pipeline().tokenizer


@given(st.one_of(TRICKY_TEXT, st.text()))
def test_tokenizer_keeps_the_text(tokenizer, text):
    assert tokenizer(text).text == text


def test_component_sets_every_token_so_that_a_parser_keeps_them():
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_sentences")
    doc = nlp("Heading\n\nAvoid St. John's wort. Then stop.")
    sentences = [sent.text.strip() for sent in doc.sents]
    assert sentences == ["Heading", "Avoid St. John's wort.", "Then stop."]
    assert doc.has_annotation("SENT_START", require_complete=True)

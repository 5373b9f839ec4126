"""Draws a Doc's interactions in a notebook."""

from html import escape
from itertools import groupby

from spacy import displacy
from spacy.tokens import Doc, Span

from spacy_ddi.interaction import Interaction, char_range

_ARCS = {"compact": True, "distance": 150, "word_spacing": 25, "bg": "transparent"}
# An interaction has no direction.
_STYLE = "<style>.ddis .displacy-arrowhead { display: none } .ddis { overflow-x: auto }</style>"


class Html(str):
    """Markup that a notebook shows as a picture."""

    def _repr_html_(self) -> str:
        return str(self)


def render(doc: Doc) -> Html:
    """Each sentence that states an interaction, with its drugs marked and an arc for each pair."""
    sentences = groupby(doc._.ddis, lambda ddi: char_range(ddi.sent))
    pictures = "".join(_sentence(list(ddis)) for _, ddis in sentences)
    return Html(f'{_STYLE}<div class="ddis">{pictures or "No interaction was found."}</div>')


def _sentence(ddis: list[Interaction]) -> str:
    sent = ddis[0].sent
    drugs = list(dict.fromkeys(drug for ddi in ddis for drug in (ddi.drug1, ddi.drug2)))
    drugs.sort(key=lambda drug: drug.start if isinstance(drug, Span) else len(sent.doc))
    marked = {n for drug in drugs if isinstance(drug, Span) for n in range(drug.start, drug.end)}
    text = "".join(
        f"<mark>{escape(token.text)}</mark>{token.whitespace_}"
        if token.i in marked
        else escape(token.text_with_ws)
        for token in sent
    )
    # displaCy escapes the words, but not the tags and labels.
    words = [{"text": drug.text, "tag": escape(drug.label_)} for drug in drugs]
    arcs = [
        {
            "start": drugs.index(ddi.drug1),
            "end": drugs.index(ddi.drug2),
            "label": escape(f"{ddi.type} {ddi.score:.2f}"),
            "dir": "right",
        }
        for ddi in ddis
    ]
    picture = displacy.render(
        {"words": words, "arcs": arcs}, manual=True, jupyter=False, options=_ARCS
    )
    return f"{picture}<p>{text}</p>"

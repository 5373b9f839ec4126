"""All that the relation component knows of one Doc's drugs before it reads their pairs."""

from collections.abc import Mapping

from spacy.tokens import Doc, Span

from spacy_ddi.interaction import Interaction, Subject, char_range
from spacy_ddi.linking.abbreviations import find_abbreviations
from spacy_ddi.linking.linker import link_mention
from spacy_ddi.linking.vocabulary import Ingredient, link
from spacy_ddi.pipeline.candidates import Candidates, find_candidates
from spacy_ddi.pipeline.mentions import add_elsewhere
from spacy_ddi.pipeline.subject import find_names, subject_candidates, subject_names
from spacy_ddi.words import fold


class DocDrugs:
    """A Doc's drugs with their ingredients, and the drug that the Doc is about.

    extend: Add the subject's names and the text's abbreviations wherever they were missed.
    vocabulary: The user's own names, or None to link nothing.
    """

    def __init__(
        self,
        doc: Doc,
        drugs: list[Span],
        *,
        extend: bool,
        vocabulary: Mapping[str, Ingredient] | None,
    ) -> None:
        names = subject_names(doc)
        text = doc.text if drugs or names else ""
        name_spans = list(find_names(doc, text, names, any_case=True))
        if extend:
            drugs = add_elsewhere(drugs, name_spans)
        long_forms = find_abbreviations(doc, text, drugs)
        if extend:
            drugs = add_elsewhere(drugs, find_names(doc, text, long_forms, any_case=False))
        self.doc = doc
        self.drugs = drugs
        self._ingredients: dict[tuple[int, int], Ingredient] = {}
        self._subject = Subject(names[0]) if names else None
        subject_ingredients = set()
        if vocabulary is not None:
            self._link(long_forms, vocabulary)
            subject_ingredients = {found.name for n in names if (found := link(n, vocabulary))}
            if names and (found := link(names[0], vocabulary)):
                self._subject = Subject(names[0], kb_id_=found.id, name=found.name)
        named = {token.i for span in name_spans for token in span}
        folded_names = set(map(fold, names))
        self._subject_mentions = {
            char_range(drug)
            for drug in self.drugs
            if named.intersection(range(drug.start, drug.end))
            or self._name(drug) in subject_ingredients
            or fold(long_forms.get(drug.text, "")) in folded_names
        }

    def candidates(self, tokens: Doc | None = None) -> list[Candidates]:
        found = find_candidates(self.doc, self.drugs, tokens)
        if self._subject:
            named = [drug for drug in self.drugs if char_range(drug) in self._subject_mentions]
            found += subject_candidates(self.doc, self.drugs, named, self._subject)
        return found

    def interaction(
        self, first: Span | Subject, second: Span | Subject, kind: str, score: float, sent: Span
    ) -> Interaction | None:
        """None for two names of one drug, which cannot interact with itself."""
        if isinstance(first, Subject):
            first, second = second, first
        assert isinstance(first, Span)
        names = (self._name(first), self._name(second))
        if isinstance(second, Span) and (
            names[0] == names[1] is not None
            or self._subject_mentions.issuperset(map(char_range, (first, second)))
        ):
            return None
        return Interaction(first, second, kind, score, sent=sent, names=names)

    def _name(self, drug: Span | Subject) -> str | None:
        if isinstance(drug, Subject):
            return drug.name
        ingredient = self._ingredients.get(char_range(drug))
        return (ingredient and ingredient.name) or None

    def _link(self, long_forms: Mapping[str, str], vocabulary: Mapping[str, Ingredient]) -> None:
        linked = []
        for drug in self.drugs:
            if ingredient := link_mention(drug, long_forms, vocabulary):
                self._ingredients[char_range(drug)] = ingredient
                # A new Span, since the old one may be the user's.
                drug = Span(
                    self.doc, drug.start, drug.end, drug.label, kb_id=ingredient.id, span_id=drug.id
                )
            linked.append(drug)
        self.drugs = linked

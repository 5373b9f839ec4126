"""Every architecture learns, saves and loads through the one component."""

from importlib.util import find_spec

import pytest
import spacy
import torch
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import fix_random_seed, load_config
from thinc.api import Adam

from spacy_ddi import InputError
from spacy_ddi.corpus.reader import read_examples
from spacy_ddi.corpus.sampling import create_pair_reader, create_pair_sampler
from spacy_ddi.evaluation.calibration import calibrate
from spacy_ddi.models.shim import get_shim
from spacy_ddi.models.storage import dump_weights, load_weights, round_weights
from tests import toy_corpus
from tests.conftest import ROOT
from tests.helpers import FOUND, TEXT, scores, triples

CNN = {
    "@architectures": "spacy_ddi.CNN.v1",
    "filter_sizes": [2, 4],
    "position_width": 5,
    "word_width": 16,
    "filters": 16,
    "dropout": 0.0,
}
DLSTM = {
    "@architectures": "spacy_ddi.DLSTM.v1",
    "channels": ["linear", "dfs", "bfs"],
    "word_width": 16,
    "units": 16,
    "dropout": 0.0,
}


def encoder_lstm(encoder):
    return {"@architectures": "spacy_ddi.EncoderLSTM.v1", "encoder": str(encoder), "width": 32}


def transformer(encoder):
    if not find_spec("spacy_transformers"):
        pytest.skip("needs the transformers extra")
    settings = {"paths.encoder": str(encoder)}
    config = load_config(ROOT / "configs/transformer.cfg", overrides=settings, interpolate=True)
    return config["components"]["ddi_relation"]["model"]


def parsed(doc):
    """Each word hangs from the one before it."""
    heads = [max(0, token.i - 1) for token in doc]
    words, spaces = [t.text for t in doc], [bool(t.whitespace_) for t in doc]
    return Doc(doc.vocab, words, spaces, heads=heads, deps=["dep"] * len(doc))


def start(model):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation", config={"model": model, "detect_drugs": False})
    examples = [Example(parsed(eg.predicted), eg.reference) for eg in toy_corpus.examples(nlp)]
    nlp.initialize(lambda: examples)
    return nlp, examples


def with_gold_drugs(example):
    doc = example.predicted.copy()
    doc.spans["drugs"] = [doc[drug.start : drug.end] for drug in example.y.spans["drugs"]]
    return doc


@pytest.mark.parametrize(
    "model",
    [
        encoder_lstm,
        transformer,
        CNN,
        CNN | {"position_width": 0, "layers": 2},
        CNN | {"two_stage": True},
        DLSTM,
        DLSTM | {"channels": ["linear"], "directions": "concatenate"},
    ],
)
def test_overfits_then_reloads(model, tiny_encoder, tmp_path):
    nlp, examples = start(model(tiny_encoder) if callable(model) else model)
    # Whatever a prediction keeps of the first weights must not outlive them.
    nlp(with_gold_drugs(examples[0]))
    optimizer = Adam(0.005 if callable(model) else 0.02)
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    docs = list(nlp.pipe(map(with_gold_drugs, examples)))
    assert [triples(doc) for doc in docs] == [triples(eg.reference) for eg in examples]
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    for doc, example in zip(docs, examples, strict=True):
        assert scores(loaded(with_gold_drugs(example))) == pytest.approx(scores(doc), abs=1e-5)


def test_the_default_architecture_also_trains_on_filtered_and_sampled_pairs(
    tiny_encoder, toy_docbins
):
    nlp = spacy.blank("en")
    nlp.add_pipe(
        "ddi_relation", config={"model": encoder_lstm(tiny_encoder), "filters": ["coordination"]}
    )
    pairs = create_pair_reader(toy_docbins / "dev.spacy")(nlp)
    nlp.initialize(lambda: pairs)
    sample, optimizer = create_pair_sampler(size=100, negative_share=0.5), Adam(0.005)
    losses = [nlp.update(batch, sgd=optimizer) for _ in range(30) for batch in sample(pairs)]
    assert losses[-1]["ddi_relation"] < losses[0]["ddi_relation"] / 2


def test_averages_reach_the_weights():
    nlp, examples = start(CNN)
    optimizer = Adam(0.05, use_averages=True)
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    shim = get_shim(nlp.get_pipe("ddi_relation").model)
    weight = shim.module.networks[0].output.weight
    last = weight.detach().clone()
    with nlp.use_params(optimizer.averages):
        assert (
            weight.detach().numpy() == optimizer.averages[shim.id, "networks.0.output.weight"]
        ).all()
        assert not torch.equal(weight, last)
    assert torch.equal(weight, last)


def test_the_norm_cap_holds():
    nlp, examples = start(CNN | {"max_norm": 0.1})
    nlp.update(examples, sgd=Adam(0.1))
    weight = get_shim(nlp.get_pipe("ddi_relation").model).module.networks[0].output.weight
    assert weight.norm(dim=1).tolist() == pytest.approx([0.1] * 5, abs=1e-4)


def test_gradients_are_clipped_together():
    nlp, examples = start(DLSTM | {"clip": 0.01})
    relation = nlp.get_pipe("ddi_relation")
    relation.update(examples)
    seen = []

    def optimizer(key, weights, gradient, lr_scale):
        seen.append(float((gradient**2).sum()))
        return weights, gradient

    get_shim(relation.model).finish_update(optimizer)
    assert sum(seen) ** 0.5 == pytest.approx(0.01, rel=0.01)


def test_the_dlstm_says_what_to_add_without_a_parse():
    nlp, examples = start(DLSTM)
    with pytest.raises(InputError, match="Add a parser before"):
        nlp(examples[0].reference)


def test_an_unannotated_doc_teaches_nothing():
    nlp, examples = start(CNN)
    unannotated = Example(examples[0].predicted, with_gold_drugs(examples[0]))
    assert nlp.update([unannotated]) == {"ddi_relation": 0.0}
    unannotated.reference._.ddis = []
    assert nlp.update([unannotated])["ddi_relation"] > 0


def test_labels_come_from_the_data():
    nlp = spacy.blank("en")
    relation = nlp.add_pipe("ddi_relation", config={"model": CNN})
    doc = toy_corpus.annotate(nlp, "{} boosts {}.", ["zinc", "iron"], "synergy")
    nlp.initialize(lambda: [Example(nlp.make_doc(doc.text), doc)])
    assert relation.labels == ("synergy",)


def test_initializing_without_data_is_refused():
    nlp = spacy.blank("en")
    nlp.add_pipe("ddi_relation")
    with pytest.raises(InputError, match="without annotated examples"):
        nlp.initialize()


def test_bad_records_are_named_before_training(tmp_path):
    nlp, examples = start(CNN)
    examples[2].reference.spans["drugs"] = list(examples[2].reference.spans["drugs"])[:1]
    with pytest.raises(InputError, match=r"warfarin should not.*'digoxin' is in an interaction"):
        nlp.initialize(lambda: examples)
    DocBin(docs=[examples[0].reference]).to_disk(tmp_path / "bare.spacy")
    with pytest.raises(InputError, match=r"bare.spacy.*store_user_data=True"):
        list(read_examples(nlp, tmp_path / "bare.spacy", relations=True))


def test_calibration_lowers_the_confidence_of_a_model_that_errs():
    nlp, examples = start(CNN)
    optimizer = Adam(0.02)
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    before = scores(nlp(with_gold_drugs(examples[0])))
    examples[1].reference._.ddis = []
    assert calibrate(nlp, [example.reference for example in examples]) > 1
    assert scores(nlp(with_gold_drugs(examples[0])))[0] < before[0]


def test_weights_are_stored_without_loss_and_small_once_rounded():
    layer, loaded = torch.nn.Linear(200, 100), torch.nn.Linear(200, 100)
    sizes = []
    for _ in range(2):
        load_weights(loaded, data := dump_weights(layer))
        assert torch.equal(loaded.weight, layer.weight)
        sizes.append(len(data))
        round_weights(layer)
    assert sizes[1] < sizes[0] / 3


def run_config(name, corpus, output, **settings):
    paths = {f"paths.{split}": str(corpus / f"{split}.spacy") for split in ("train", "dev")}
    overrides = paths | {key.replace("__", "."): value for key, value in settings.items()}
    nlp = init_nlp(load_config(ROOT / "configs" / name, overrides=overrides))
    train(nlp, output)
    return spacy.load(output / "model-last")


@pytest.mark.slow
def test_the_fine_tuning_config_starts_from_the_bundle(bundled, toy_docbins, tmp_path):
    nlp = run_config("finetune.cfg", toy_docbins, tmp_path, training__max_epochs=1)
    assert triples(nlp(TEXT)) == FOUND
    assert scores(nlp(TEXT)) != scores(bundled(TEXT))
    assert "CC BY-NC 4.0" in nlp.meta["license"]


@pytest.mark.slow
def test_the_recogniser_learns_afresh(tiny_encoder, toy_docbins, tmp_path):
    settings = {
        "components__ddi_drugs__model__encoder": str(tiny_encoder),
        "training__max_steps": 60,
    }
    settings |= {"training__optimizer__learn_rate__warmup_steps": 5, "training__batcher__size": 100}
    nlp = run_config("drugs.cfg", toy_docbins, tmp_path, **settings)
    assert nlp.get_pipe("ddi_drugs").labels == ("drug",)
    doc = nlp("VALPROIC ACID interacts with heparin.")
    assert [drug.text for drug in doc.spans["drugs"]] == ["VALPROIC ACID", "heparin"]


@pytest.mark.slow
def test_the_dlstm_pipeline_holds_its_parser(toy_docbins, tmp_path):
    pytest.importorskip("en_core_web_sm")
    settings = {"components__ddi_relation__model__units": 24, "training__batcher__size": 8}
    nlp = run_config("dlstm.cfg", toy_docbins, tmp_path, training__max_steps=0, **settings)
    doc = nlp("Heading\n\nWarfarin should not be taken with digoxin.")
    assert doc.has_annotation("DEP")
    assert triples(doc) == [("Warfarin", "digoxin", "advise")]

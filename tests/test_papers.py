"""The papers' mechanisms, on their worked examples restated with other drugs."""

from collections import Counter

import numpy as np
import pytest
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_ddi import InputError
from spacy_ddi.corpus.sampling import create_pair_reader, create_pair_sampler
from spacy_ddi.models.dlstm import read_channel
from spacy_ddi.models.instances import make_instances, score_instances, word_distances
from spacy_ddi.models.nn.channels import binary_code
from spacy_ddi.models.nn.convolution import Filters
from spacy_ddi.models.nn.sequences import Layout
from spacy_ddi.models.trees import walk, word_heads
from spacy_ddi.models.word_vectors import initial_vectors
from spacy_ddi.pipeline.filters import FILTERS, filter_pairs
from spacy_ddi.pipeline.gold import example_pair
from tests.helpers import window


def test_blinding():
    instances = make_instances(window("<Ritonavir> LOWERS clearance of <digoxin> and <folic acid>"))
    assert [" ".join(instance.words) for instance in instances] == [
        "<drug1> lowers clearance of <drug2> and <drug0>",
        "<drug1> lowers clearance of <drug0> and <drug2>",
        "<drug0> lowers clearance of <drug1> and <drug2>",
    ]


def test_distances():
    instances = make_instances(window("<Cimetidine> may inhibit the metabolism of <caffeine>"))
    assert word_distances(instances)[2].tolist() == [2, -4]


def test_binary_code():
    codes = [
        "".join(str(int(bit)) for bit in code) for code in binary_code(torch.tensor([0, 2, -7, 40]))
    ]
    assert codes == ["0000000000", "1110000000", "0111111000", "1111111111"]


def parsed_window(marked, heads):
    words = window(marked).text.split()
    return window(marked, Doc(Vocab(), words, heads=heads, deps=["dep"] * len(words)))


@pytest.mark.parametrize(
    ("channel", "order"),
    [
        ("dfs", "suggest data the reduced that dose of <drug1> be with <drug2>"),
        ("bfs", "suggest data reduced the that dose be with of <drug2> <drug1>"),
    ],
)
def test_traversals(channel, order):
    marked = "The data suggest that dose of <valproic acid> be reduced with <felbamate>"
    tree = parsed_window(marked, [1, 2, 2, 9, 9, 4, 7, 5, 9, 2, 9, 10])
    [instance] = make_instances(tree, word_heads(tree))
    positions, distances = read_channel(channel, [instance])
    assert " ".join(instance.words[n] for n in positions) == order
    # The root, "suggest", is four levels above the first drug and three above the second.
    assert distances[2].tolist() == [-4, -3]


def test_drugs_in_different_trees():
    heads = word_heads(parsed_window("<Digoxin> rose Avoid <quinidine>", [1, 1, 2, 2]))
    assert heads == (1, -1, -1, 2)
    assert [order.tolist() for order in walk(heads)] == [[1, 0, 2, 3], [1, 2, 0, 3], [1, 0, 0, 1]]


@given(st.permutations(range(7)), st.data())
def test_any_parse_is_walked_whole(order, data):
    heads = [0] * len(order)
    for rank, token in enumerate(order):
        heads[token] = order[data.draw(st.integers(0, rank))]
    tree = parsed_window("x/<a b>-y with <c>/<d> e-f <g h>", heads)
    depth_first, breadth_first, _ = walk(word_heads(tree))
    assert sorted(depth_first) == sorted(breadth_first) == list(range(13))


@pytest.mark.parametrize(
    ("rule", "marked", "removed"),
    [
        ("same_name", "<Digoxin>: <quinidine> raises <digoxin> levels", [[0, 2]]),
        ("special_case", "<Azoles> (<a>, <b>) raise <c>", [[0, 1], [0, 2]]),
        ("special_case", "<Antacids> such as <a> or <b> bind <c>", [[0, 1], [0, 2]]),
        ("coordination", "<a> may boost <b>, <c>, and <d>", [[1, 2], [1, 3], [2, 3]]),
        ("coordination", "Use of <a> and <b> is unsafe", []),
    ],
)
def test_filter_rules(rule, marked, removed):
    whole = window(marked)
    kept = filter_pairs(whole, [rule]).pairs.tolist()
    assert [pair for pair in whole.pairs.tolist() if pair not in kept] == removed


def test_a_filtered_pair_is_not_reported():
    filtering = spacy.blank("en")
    filtering.add_pipe("ddi_relation", config={"filters": list(FILTERS), "threshold": 0.0})
    assert len(filtering("Antacids such as magnesium hydroxide bind digoxin.")._.ddis) == 2


def test_sampling(nlp, toy_docbins):
    pairs = create_pair_reader(toy_docbins / "train.spacy")(nlp)
    sample = create_pair_sampler(size=10, negative_share=0.5, oversample=["int"])
    epochs = [[example for batch in sample(pairs) for example in batch] for _ in range(2)]

    def count(examples):
        return Counter(example_pair(example).types[0] for example in examples)

    assert count(pairs) == {None: 42, "advise": 28, "effect": 14, "int": 14, "mechanism": 14}
    assert count(epochs[0]) == {None: 21, "advise": 28, "effect": 14, "int": 42, "mechanism": 14}
    assert set(map(id, epochs[0])) != set(map(id, epochs[1]))
    assert {len(batch) for batch in sample(pairs)} == {10, 9}


def test_filters_are_a_convolution_with_max_pooling():
    filters = Filters(size=3, count=4, word_width=5, position_width=1, layers=1)
    vectors, positions = torch.randn(3, 5), torch.randn(6, 2)
    words, lengths = torch.tensor([0, 1, 2, 1, 2, 0]), [4, 2]
    kernel = torch.cat(
        [filters.on_words.view(5, 3, 4), filters.on_positions.view(3, 2, 4).transpose(0, 1)]
    ).permute(2, 0, 1)
    expected = [
        torch.conv1d(torch.nn.functional.pad(rows.T, (0, 2)), kernel, filters.bias).relu().amax(1)
        for rows in torch.cat([vectors[words], positions], dim=1).split(lengths)
    ]
    found = filters(vectors, words, positions, Layout(torch.tensor(lengths)))
    torch.testing.assert_close(found, torch.stack(expected))


def test_identical_instances_are_computed_once():
    class Shim:
        def run_batches(self, batches, rows, is_train):
            return np.arange(rows)[:, None], None

    texts = ["<a> binds <b>", "<a> frees <b>", "<Zinc> binds <iron salts>"]
    instances = [instance for text in texts for instance in make_instances(window(text))]
    scores, _ = score_instances(Shim(), instances, list, 100, is_train=False)
    assert scores.logits[:, 0].tolist() == [0, 1, 0]


@pytest.mark.parametrize(("method", "name"), [("skip-gram", "v.bin"), ("cbow", "v.txt")])
def test_trained_vectors_load(cli, tmp_path, method, name):
    gensim = pytest.importorskip("gensim.models")
    (tmp_path / "text.txt").write_text("Zinc binds iron. " * 20)
    file = tmp_path / name
    assert (
        cli("vectors", tmp_path / "text.txt", "-o", file, "--method", method, "--width", 8)[0] == 0
    )
    saved = gensim.KeyedVectors.load_word2vec_format(file, binary=name == "v.bin")
    table = initial_vectors(["<unknown>", "zinc", "unseen"], 8, str(file))
    assert table[1].tolist() == pytest.approx(saved["zinc"].tolist())
    assert 0 < table[2].abs().max() <= 1
    with pytest.raises(InputError, match="8 wide, not 9"):
        initial_vectors(["<unknown>", "zinc"], 9, str(file))


def test_spacy_vectors_load(tmp_path):
    source = spacy.blank("en")
    source.vocab.set_vector("zinc", np.array([3, 4], np.float32))
    source.to_disk(tmp_path)
    assert initial_vectors(["<unknown>", "zinc"], 2, str(tmp_path)).tolist() == [[0, 0], [3, 4]]
    with pytest.raises(InputError, match="cannot read vectors"):
        initial_vectors(["zinc"], 2, str(tmp_path / "absent.bin"))

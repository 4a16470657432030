import gzip

import numpy as np
import pytest
import torch
from allennlp.common.checks import ConfigurationError

from hierparse.errors import InputError
from tests.serving import url  # noqa: F401
from tests.token_embedders.embedding import Input

WORDS = "inputs.words(100, options={initial_range: 1})"
PARTS = f"{{a: {WORDS}, b: inputs.character_bilstm()}}"


@pytest.mark.parametrize(
    "expression",
    [
        "inputs.character_bilstm()",
        "inputs.character_attention()",
        f"inputs.hierarchical_lstm({PARTS})",
        f"inputs.concatenation({{sum: inputs.sum({PARTS}), tag: inputs.tags('upos', 5)}})",
    ],
)
def test_a_sentence_is_embedded_alike_in_any_batch(expression):
    embed = Input(expression)
    alone = embed("The @@PADDING@@ owl sleeps")
    among = embed(f"a {'x' * 10_000} b c d e", "The @@PADDING@@ owl sleeps", "owl")
    assert alone.shape == (1, 4, embed.embedder.get_output_dim())
    torch.testing.assert_close(among[1:2, :4], alone)


def characters_of(embed, word):
    ids = [embed.vocab.get_token_index(character, "token_characters") for character in word]
    return embed.embedder.characters.embedding.weight[ids][None]


def test_the_character_bilstm_joins_its_two_last_states():
    embed = Input("inputs.character_bilstm()")
    vectors = characters_of(embed, "dog")
    states = embed.embedder.rightward(vectors)[1][0], embed.embedder.leftward(vectors.flip(1))[1][0]
    torch.testing.assert_close(embed("garden dog")[0, 1], torch.cat(states, -1)[0, 0])


def test_character_attention_joins_its_average_with_the_last_cell():
    embed = Input("inputs.character_attention()")
    states, (_, cell) = embed.embedder.lstm(characters_of(embed, "dog"))
    average = (states[0] @ embed.embedder.attention.weight[0]).softmax(0) @ states[0]
    expected = embed.embedder.projection(torch.cat([average, cell[0, 0]]))
    torch.testing.assert_close(embed("garden dog")[0, 1], expected)


def test_a_sum_adds_what_a_concatenation_joins():
    added, joined = Input(f"inputs.sum({PARTS})"), Input(f"inputs.concatenation({PARTS})")
    added.embedder.load_state_dict(joined.embedder.state_dict())
    torch.testing.assert_close(added("the dog"), sum(joined("the dog").split(100, -1)))


def test_a_sum_of_different_sizes_is_refused():
    with pytest.raises(ConfigurationError, match="one size.*'a': 3"):
        Input("inputs.sum({a: inputs.words(3), b: inputs.character_bilstm()})")


def test_pretrained_vectors_are_frozen_and_cover_words_that_training_lacks(vectors_path):
    embed = Input(f"inputs.vectors('{vectors_path}')")
    deviation = np.loadtxt(vectors_path, skiprows=1, usecols=(1, 2, 3)).std()
    expected = torch.tensor([[-1.0, 3, 1], [-1, 3, 1], [0, 0, 0]]) / deviation
    torch.testing.assert_close(embed("zebra ZEBRA garden")[0], expected)
    assert not any(parameter.requires_grad for parameter in embed.embedder.parameters())


def test_pretrained_vectors_are_scaled_to_the_deviation_asked_for(vectors_path):
    table = Input(f"inputs.vectors('{vectors_path}', {{deviation: 0.1}})").embedder.table
    assert table[1:].std(unbiased=False).item() == pytest.approx(0.1)


def test_two_vector_files_need_two_names(vectors_path):
    parts = (
        f"a: inputs.vectors('{vectors_path}'), b: inputs.vectors('{vectors_path}', {{max_words: 2"
    )
    with pytest.raises(ConfigurationError, match="its own `name`"):
        Input(f"inputs.sum({{{parts}}})}})")
    embed = Input(f"inputs.concatenation({{{parts}, name: 'short'}})}})")
    assert (embed("zebra")[0, 0] != 0).tolist() == [True] * 3 + [False] * 3


def test_fasttext_equals_gensim_on_seen_and_unseen_words(fasttext_path):
    from gensim.models.fasttext import load_facebook_vectors

    model, words = load_facebook_vectors(str(fasttext_path)), ["dog", "doghouses", "árvíz"]
    assert [word in model.key_to_index for word in words] == [True, False, False]
    expected = torch.from_numpy(model[words] / model.vectors.std())
    torch.testing.assert_close(
        Input(f"inputs.fasttext('{fasttext_path}')")(" ".join(words))[0], expected
    )


def test_fasttext_as_published(fasttext_path, tmp_path, url):  # noqa: F811
    from gensim.models.fasttext import load_facebook_vectors

    (tmp_path / "cc.bin.gz").write_bytes(gzip.compress(fasttext_path.read_bytes()))
    load_facebook_vectors(str(fasttext_path)).save_word2vec_format(str(tmp_path / "cc.vec"))
    whole = Input(f"inputs.fasttext('{fasttext_path}')")("dog doghouses")
    words_only = whole * torch.tensor([[1], [0]])
    for expression, expected in [
        (f"fasttext('{url}/cc.bin.gz')", whole),
        (f"fasttext('{url}/cc.vec')", words_only),
        (f"vectors('{tmp_path}/cc.bin.gz')", words_only),
    ]:
        torch.testing.assert_close(Input(f"inputs.{expression}")("dog doghouses"), expected)


def test_a_missing_fasttext_file_is_named(tmp_path):
    with pytest.raises(InputError, match="cc.bin: No such file"):
        Input(f"inputs.fasttext('{tmp_path}/cc.bin')")

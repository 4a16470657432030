import pytest
import torch
from allennlp.common.checks import ConfigurationError

from hierparse.token_embedders.bilm.pretrained import read_bilm
from tests.token_embedders.embedding import Input


def elmo(archive, options=""):
    return Input(f"inputs.elmo('{archive}', {{{options}}})")


def spy_on(module):
    calls = []
    module.register_forward_hook(lambda _, arguments, output: calls.append(arguments[0]))
    return calls


def test_equals_equation_4(bilm_archive):
    embed = elmo(bilm_archive, "output_dim: 7, layers: [0, 2]")
    embed.embedder.layer_weights.data = torch.tensor([1.0, 3.0]).log()
    embed.embedder.scale.data.fill_(2)
    (layers,) = read_bilm(bilm_archive).embed([["Owls", "sing"]])
    expected = 2 * (0.25 * layers[0] + 0.75 * layers[2]) @ embed.embedder.projection.weight.t()
    torch.testing.assert_close(embed("Owls sing")[0], expected)
    trained = {name for name, p in embed.embedder.named_parameters() if p.requires_grad}
    assert trained == {"layer_weights", "scale", "projection.weight"}


def test_standardised_layers_have_unit_features_and_the_scale_stays_fixed(bilm_archive):
    embed = elmo(bilm_archive, "layers: [0], standardise: true, fixed_scale: 0.1, dropout: 0")
    words = ["Owls", "sing", "in", "the", "barn"]
    (layers,) = read_bilm(bilm_archive).embed([words])
    centred = layers[0] - layers[0].mean(0)
    embed.field_embedder.train()
    expected = 0.1 * centred / (centred.square().mean(0) + 1e-5).sqrt()
    torch.testing.assert_close(embed(" ".join(words))[0], expected, atol=1e-4, rtol=0)
    assert embed("Owls").isfinite().all()
    assert not embed.embedder.scale.requires_grad


def test_mix_dropout_precedes_the_projection(bilm_archive):
    embed = elmo(bilm_archive, "output_dim: 50, mix_dropout: 0.5, dropout: 0")
    mixes = spy_on(embed.embedder.projection)
    embed.field_embedder.train()
    assert embed("Owls sing in the barn every night").all()
    assert 0.3 < (mixes[0] == 0).float().mean() < 0.7


def test_dropout_follows_the_projection(bilm_archive):
    embed = elmo(bilm_archive, "output_dim: 200, dropout: 0.5")
    whole = embed("Owls sing")
    embed.field_embedder.train()
    dropped = embed("Owls sing")
    assert 0.35 < (dropped == 0).float().mean() < 0.65
    torch.testing.assert_close(dropped[dropped != 0], 2 * whole[dropped != 0])


@pytest.mark.parametrize(
    "options", ["", "layer_norm: true", "standardise: true", "warm_up: ['Dogs bark .']"]
)
def test_vectors_depend_on_neither_batch_nor_history(bilm_archive, options):
    embed = elmo(bilm_archive, options)
    alone = embed("Owls sing .")
    among = embed("a", "Owls sing .", f"The {'o' * 10_000} dog sleeps in the barn")
    torch.testing.assert_close(among[1:2, :3], alone, atol=1e-5, rtol=0)
    assert torch.equal(embed("Owls sing ."), alone)


def test_a_warm_start_is_the_state_after_the_warm_up_text(bilm_archive):
    from hierparse.annotation.bilm_lexicon import SENTENCE_END, SENTENCE_START

    before = [SENTENCE_START, "Dogs", "bark", SENTENCE_END]
    words = [SENTENCE_START, "Owls", "sing", SENTENCE_END]
    forward = read_bilm(bilm_archive)([before + words])[2][0, 5:7]
    backward = read_bilm(bilm_archive)([words + before])[2][1, 1:3]
    found = elmo(bilm_archive, "layers: [2], warm_up: ['Dogs bark']")("Owls sing")[0]
    torch.testing.assert_close(found, torch.cat([forward, backward], -1))


def test_training_runs_the_bilm_once_a_sentence_and_the_cnn_once_a_type(bilm_archive):
    embed = elmo(bilm_archive, "dropout: 0")
    sentences, words = spy_on(embed.embedder.bilm), spy_on(embed.embedder.bilm.tokens)
    embed.field_embedder.train()
    first = embed("a dog a dog", "a cat")
    embed.field_embedder.eval()
    assert torch.equal(embed("a cat", "a dog a dog", "owls")[1], first[0])
    assert [len(batch) for batch in sentences] == [2, 1]
    assert len(words[0]) == 5  # a, dog, cat and the two boundaries


def test_the_cache_is_bounded_and_unused_in_parsing(bilm_archive):
    embed = elmo(bilm_archive, "cache_megabytes: 1")
    sentences = [f"{number} " + "word " * 20 for number in range(40)]
    embed(*sentences)
    assert not embed.embedder.cache.entries
    embed.field_embedder.train()
    embed(*sentences)
    kept = sum(vectors.numel() * 4 for vectors in embed.embedder.cache.entries.values())
    assert 0.9 * 2**20 < kept <= 2**20


def test_a_layer_that_does_not_exist_is_refused(bilm_archive):
    with pytest.raises(ConfigurationError, match=r"some of \[0, 1, 2\]"):
        elmo(bilm_archive, "layers: [3]")

import shutil

import pytest
import torch
from allennlp.common import cached_transformers
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from tokenizers import ByteLevelBPETokenizer
from transformers import (
    AutoModel,
    AutoTokenizer,
    MT5Config,
    PreTrainedTokenizerFast,
    RobertaConfig,
    RobertaTokenizerFast,
)

from hierparse import Parser
from hierparse.errors import HierparseError, InputError
from hierparse.modules.bfloat16 import processor_has_bfloat16, train_in_bfloat16
from tests.support import QUICK, train
from tests.token_embedders.embedding import Input


def embedder(folder, options=""):
    return Input(f"inputs.transformer('{folder}', {{ output_dim: 6, {options} }})")


def by_hand(folder, module, pieces):
    """The embedder's output for each piece, from transformers alone."""
    ids = AutoTokenizer.from_pretrained(folder).convert_tokens_to_ids(["[CLS]", *pieces, "[SEP]"])
    model = AutoModel.from_pretrained(folder)
    layers = model(torch.tensor([ids]), output_hidden_states=True).hidden_states[1:]
    means, variances = module.standardiser.running_mean, module.standardiser.running_var
    standard = (torch.cat(layers, -1)[0, 1:-1] - means) / variances.sqrt()
    first, second = module.layer_weights.softmax(0)
    return 0.1 * module.projection(first * standard[:, :8] + second * standard[:, 8:])


def test_two_models_can_share_the_frozen_weights_and_no_others(transformer_path):
    first, second = (embedder(transformer_path, "trained_layers: 1").embedder for _ in range(2))
    first.share_frozen_weights()
    second.share_frozen_weights()
    pairs = zip(*(its.transformer_model.parameters() for its in (first, second)), strict=True)
    found = {(one.requires_grad, one.data_ptr() == other.data_ptr()) for one, other in pairs}
    assert found == {(False, True), (True, False)}


def test_a_word_is_the_mean_of_its_pieces_whatever_the_batch(transformer_path):
    embed = embedder(transformer_path)
    embed.embedder.layer_weights.data = torch.tensor([1.0, -1.0])
    embed.embedder.standardiser.running_mean += torch.arange(16)
    embed.embedder.standardiser.running_var += torch.arange(16)
    pieces = by_hand(transformer_path, embed.embedder, ["the", "dog", "##s"])
    expected = torch.stack([pieces[0], pieces[1:].mean(0)])
    assert torch.allclose(embed("the dogs")[0], expected, atol=1e-5)
    assert torch.allclose(embed("a cat saw a bird", "the dogs")[1, :2], expected, atol=1e-5)


def test_a_sentence_beyond_the_encoders_limit_is_read_in_segments(transformer_path):
    embed = embedder(transformer_path)
    vectors = embed("the " * 510 + "dog " * 90, "dog")
    last_segment = by_hand(transformer_path, embed.embedder, ["dog"] * 90)
    assert torch.allclose(vectors[0, 510:], last_segment, atol=1e-5)
    assert torch.allclose(vectors[1, :1], embed("dog")[0], atol=1e-5)


def test_a_word_without_pieces_is_zero(transformer_path):
    embed = embedder(transformer_path)
    vectors = embed("the \u200b dog", "\u200b")
    assert not vectors[0, 1].any() and not vectors[1].any() and not embed("\u200b").any()
    assert torch.allclose(vectors[0, [0, 2]], embed("the dog")[0], atol=1e-5)


def test_a_frozen_encoder_sees_each_training_sentence_once(transformer_path):
    embed = embedder(transformer_path, "dropout: 0, layer_dropout: 0")
    embed.embedder.standardiser.momentum = 0
    expected, seen = embed("cat", "the dog"), []
    encoder = embed.embedder.encoder._matched_embedder
    encoder.register_forward_hook(lambda _, given, __: seen.append(len(given[0])))
    embed.embedder.train()
    embed("the dog", "the dog")
    embed("cat")
    embed.embedder.eval()
    assert torch.allclose(embed("cat", "the dog"), expected, atol=1e-5)
    assert seen == [1, 1]


def test_parsing_is_in_bfloat16_only_if_asked(transformer_path):
    if not processor_has_bfloat16():
        pytest.skip("this processor has no bfloat16")
    exact, rounded = (embedder(transformer_path, o) for o in ("", "parse_in_bfloat16: true"))
    rounded.embedder.load_state_dict(exact.embedder.state_dict())
    train_in_bfloat16(exact.embedder)
    expected = by_hand(transformer_path, exact.embedder, ["the", "dog"])
    assert torch.allclose(exact("the dog")[0], expected, atol=1e-5)
    assert not torch.equal(rounded("the dog"), exact("the dog"))
    assert torch.allclose(rounded("the dog"), exact("the dog"), atol=5e-3)


def test_only_trained_weights_are_saved_and_another_encoder_is_refused(transformer_path):
    first, second = (embedder(transformer_path, "trained_layers: 1") for _ in range(2))
    for parameter in first.embedder.parameters():
        parameter.data += parameter.requires_grad * torch.rand_like(parameter)
    saved = first.embedder.state_dict()
    assert any(".layer.1." in name for name in saved)
    assert not any(".layer.0." in name or "word_embeddings" in name for name in saved)
    second.embedder.load_state_dict(saved)
    assert torch.equal(first("the dogs"), second("the dogs"))

    next(second.embedder.encoder.parameters()).data *= 1.01
    with pytest.raises(HierparseError, match="other weights than this model"):
        second.embedder.load_state_dict(saved)


def test_only_the_top_layers_are_fine_tuned(transformer_path):
    embed = embedder(transformer_path, "trained_layers: 1")
    embed.embedder.train()
    for _ in range(2):
        embed("the dogs").square().sum().backward()
    reached = [n for n, p in embed.embedder.encoder.named_parameters() if p.grad is not None]
    assert reached and all(".layer.1." in name for name in reached)
    with pytest.raises(ConfigurationError, match="0 to 2, not 3"):
        embedder(transformer_path, "trained_layers: 3")


def test_an_encoder_cut_to_its_lowest_layer_gives_that_layers_states(transformer_path):
    embed = embedder(transformer_path, "layers: 1, trained_layers: 1")
    ids = torch.tensor([AutoTokenizer.from_pretrained(transformer_path).encode("the dog")])
    states = AutoModel.from_pretrained(transformer_path)(ids, output_hidden_states=True)
    expected = 0.1 * embed.embedder.projection(states.hidden_states[1])
    torch.testing.assert_close(embed("the dog"), expected[:, 1:-1], atol=1e-4, rtol=0)
    assert any(".layer.0." in name for name in embed.embedder.state_dict())
    assert len(embedder(transformer_path).embedder.layer_weights) == 2  # others keep theirs
    with pytest.raises(ConfigurationError, match="1 to 2, not 3"):
        embedder(transformer_path, "layers: 3")


def test_a_byte_level_encoder_gets_the_pieces_of_running_text(tmp_path):
    learner = ByteLevelBPETokenizer()
    learner.train_from_iterator([" the dogs bark"] * 2, special_tokens=["<s>", "<pad>", "</s>"])
    tokenizer = RobertaTokenizerFast(*learner.save_model(str(tmp_path)))
    tokenizer.save_pretrained(tmp_path)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2}
    config = RobertaConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)
    AutoModel.from_config(config).save_pretrained(tmp_path)
    words = "the dogs growl".split()

    def pieces(indexer):
        ids = indexer.tokens_to_indices(list(map(Token, words)), Vocabulary())["token_ids"]
        return tokenizer.convert_ids_to_tokens(ids[1:-1])

    embed = embedder(tmp_path)
    assert embed(" ".join(words)).shape == (1, 3, 6)
    assert pieces(embed.reader.token_indexers["tokens"]) == tokenizer.tokenize(" the dogs growl")
    # Earlier archives name this indexer, and were trained on words without the space.
    earlier = TokenIndexer.by_name("pretrained_transformer_mismatched")(str(tmp_path))
    assert pieces(earlier) == [piece for word in words for piece in tokenizer.tokenize(word)]


def test_an_encoder_decoder_lends_its_encoder(transformer_path, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(transformer_path)
    tokenizer.save_pretrained(tmp_path)
    config = MT5Config(len(tokenizer), 8, 4, 8, num_layers=2, num_decoder_layers=1, num_heads=2)
    model = AutoModel.from_config(config).eval()
    model.save_pretrained(tmp_path)
    embed = embedder(tmp_path, "trained_layers: 1")
    ids = torch.tensor([tokenizer.encode("the dog")])
    layers = model.encoder(ids, output_hidden_states=True).hidden_states[1:]
    expected = 0.1 * embed.embedder.projection(torch.stack(layers).mean(0))
    torch.testing.assert_close(embed("the dog"), expected[:, 1:-1], atol=1e-4, rtol=0)


def test_a_tokenizer_that_only_its_own_file_describes_gets_its_special_pieces(
    transformer_path, tmp_path
):
    """As that of paraphrase-multilingual-MiniLM-L12-v2 does."""
    shutil.copytree(transformer_path, tmp_path, dirs_exist_ok=True)
    PreTrainedTokenizerFast(tokenizer_file=str(tmp_path / "tokenizer.json")).save_pretrained(
        tmp_path
    )
    embed = embedder(tmp_path)
    expected = by_hand(transformer_path, embed.embedder, ["the", "dog"])
    assert torch.allclose(embed("the dog")[0], expected, atol=1e-5)


@pytest.mark.parametrize("options", ["", "trained_layers: 1", "means: [[1, 2]]"])
def test_it_runs_in_mixed_precision(transformer_path, options):
    embed = embedder(transformer_path, options)
    expected = embed("the dogs", "a")
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.allclose(embed("the dogs", "a").float(), expected, atol=5e-3)
        embed.embedder.train()
        embed("the dogs", "a").sum().backward()


def test_means_are_standardised_alike_in_every_batch(transformer_path):
    embed = embedder(transformer_path, "means: [[1], [1, 2]], dropout: 0")
    embed.embedder.train()
    for _ in range(150):
        embed("the dogs"), embed("a cat")
    alone = embed("the dogs")
    assert torch.allclose(embed("the dogs", "a cat")[:1], alone, atol=1e-5)
    assert torch.allclose(embed("the dogs", "a cat").mean((0, 1)), torch.zeros(6), atol=1e-4)


def test_a_moved_folder_is_blamed(transformer_path, tmp_path, monkeypatch):
    folder = shutil.copytree(transformer_path, tmp_path / "bert")
    archive = train("transformer.jsonnet", tmp_path / "run", QUICK, TRANSFORMER=folder)
    folder.rename(tmp_path / "moved")
    monkeypatch.setattr(cached_transformers, "_tokenizer_cache", {})
    with pytest.raises(InputError, match=f"cannot open .* a transformer.*{folder}"):
        Parser.load(archive)

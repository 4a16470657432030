import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from hierparse.annotation.codecs.codec import NO_LABEL
from hierparse.modules.bfloat16 import processor_has_bfloat16, train_in_bfloat16
from hierparse.modules.biaffine import ArcScorer, DistanceScorer, RelationScorer
from hierparse.modules.dropout import SharedDropout, VectorDropout
from hierparse.modules.losses import cross_entropy
from hierparse.modules.lstm import BiLstm, Lstm, run_both_ways, run_both_ways_at_once


def test_the_bilstm_equals_torchs_over_packed_sequences():
    torch.manual_seed(0)
    ours, theirs = (
        BiLstm(3, 4, layers=2),
        torch.nn.LSTM(3, 4, 2, batch_first=True, bidirectional=True),
    )
    for name, parameter in theirs.named_parameters():
        layers = ours.leftward if name.endswith("reverse") else ours.rightward
        kind, _, depth = name.removesuffix("_reverse").rpartition("_l")
        getattr(layers[int(depth)], f"{kind}_l0").data.copy_(parameter)
    inputs, lengths = torch.randn(3, 5, 3), torch.tensor([2, 5, 1])
    packed = theirs(pack_padded_sequence(inputs, lengths, True, False))[0]
    is_word = torch.arange(5) < lengths[:, None]
    expected = pad_packed_sequence(packed, True)[0]
    torch.testing.assert_close(ours(inputs, lengths)[is_word], expected[is_word])


def test_both_directions_in_one_call_give_the_same_outputs_and_gradients():
    torch.manual_seed(0)
    directions, lengths = (Lstm(3, 4), Lstm(3, 4)), torch.tensor([2, 5, 1])
    inputs, is_word = torch.randn(3, 5, 3, requires_grad=True), torch.arange(5) < lengths[:, None]
    leaves = [inputs, *directions[0].parameters(), *directions[1].parameters()]
    results = []
    for run in (run_both_ways, run_both_ways_at_once):
        outputs = run(*directions, inputs, lengths)[is_word]
        results.append([outputs, *torch.autograd.grad(outputs.square().sum(), leaves)])
    torch.testing.assert_close(*results)


def test_weight_dropout_silences_its_share_of_recurrent_weights():
    torch.manual_seed(0)
    lstm = Lstm(3, 30, weight_dropout=0.25)
    lstm.run(torch.randn(2, 5, 3))[0].sum().backward()
    assert 0.2 < (lstm.weight_hh_l0.grad == 0).float().mean() < 0.3


def test_the_biaffine_scorers_equal_their_formulas():
    torch.manual_seed(0)
    arcs, relations = ArcScorer(4, 3, 0), RelationScorer(4, 3, 2, 0)
    for parameter in [*arcs.parameters(), *relations.parameters()]:
        parameter.data.normal_()
    states, heads = torch.randn(1, 3, 4), [2, 0]
    for word, head in enumerate(heads, 1):
        h, d = arcs.as_head(states)[0, head], arcs.as_dependent(states)[0, word]
        expected = h @ arcs.biaffine.weight @ d + h @ arcs.biaffine.bias
        torch.testing.assert_close(arcs(states)[0, word, head], expected)

        h, d = relations.as_head(states)[0, head], relations.as_dependent(states)[0, word]
        weight, bias = relations.biaffine.weight.view(2, 4, 3), relations.biaffine.bias.view(2, 4)
        expected = h @ weight[:, :3] @ d + weight[:, 3] @ d + bias[:, :3] @ h + bias[:, 3]
        torch.testing.assert_close(relations(states, torch.tensor([heads]))[0, word - 1], expected)


def test_a_residual_layer_adds_an_input_of_its_own_size():
    torch.manual_seed(0)
    stack, first, second = BiLstm(3, 4, 2, residual=True), BiLstm(3, 4, 1), BiLstm(8, 4, 1)
    for depth, layer in enumerate([first, second]):
        layer.rightward[0], layer.leftward[0] = stack.rightward[depth], stack.leftward[depth]
    inputs, lengths = torch.randn(2, 5, 3), torch.tensor([5, 2])
    below = first(inputs, lengths)
    torch.testing.assert_close(stack(inputs, lengths), below + second(below, lengths))


@pytest.mark.parametrize(
    ("dependent", "head", "expected_bin"),
    [(2, 1, 0), (1, 2, 10), (7, 1, 5), (8, 1, 5), (9, 1, 6), (1, 24, 19), (39, 1, 9), (5, 0, 20)],
)
def test_both_words_score_their_distance(dependent, head, expected_bin):
    torch.manual_seed(0)
    scorer, (dependents, heads) = DistanceScorer(3), torch.randn(2, 2, 40, 3)
    for parameter in scorer.parameters():
        parameter.data.normal_()
    by_bin = scorer.of_dependent(dependents[1, dependent]) + scorer.of_head(heads[1, head])
    torch.testing.assert_close(scorer(dependents, heads)[1, dependent, head], by_bin[expected_bin])


@pytest.mark.parametrize("smoothing", [0.0, 0.2])
def test_the_loss_is_torchs_over_the_choices_that_are_allowed(smoothing):
    torch.manual_seed(0)
    scores, gold = torch.randn(1, 3, 4, requires_grad=True), torch.tensor([[2, NO_LABEL, 0]])
    ours = cross_entropy(torch.nn.functional.pad(scores, (0, 2), value=-torch.inf), gold, smoothing)
    theirs = torch.nn.CrossEntropyLoss(ignore_index=NO_LABEL, label_smoothing=smoothing)
    expected = theirs(scores[0], gold[0])
    torch.testing.assert_close(ours, expected)
    torch.testing.assert_close(*(torch.autograd.grad(loss, scores) for loss in (ours, expected)))


def test_shared_dropout_has_one_mask_a_sentence():
    torch.manual_seed(0)
    dropped = SharedDropout(0.5)(torch.ones(2, 6, 50))
    assert (dropped == dropped[:, :1]).all() and (dropped[0] != dropped[1]).any()
    assert set(dropped.flatten().tolist()) == {0, 2}


def test_a_vector_that_survives_alone_is_doubled():
    torch.manual_seed(0)
    word, tag = VectorDropout(0.33)([torch.ones(1, 200, 2), torch.ones(1, 200, 1)])
    outcomes = set(map(tuple, torch.cat([word, tag], -1)[0].tolist()))
    assert outcomes == {(1, 1, 1), (2, 2, 0), (0, 0, 2), (0, 0, 0)}


def test_bfloat16_is_close_to_float32_in_training_and_unused_in_parsing(monkeypatch):
    if not processor_has_bfloat16():
        pytest.skip("this processor has no bfloat16")
    monkeypatch.delenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", raising=False)
    torch.manual_seed(0)
    lstm, inputs, lengths = BiLstm(8, 16, 1), torch.randn(3, 7, 8), torch.tensor([7, 4, 1])
    exact = lstm(inputs, lengths)
    train_in_bfloat16(lstm)
    rounded = lstm(inputs, lengths)
    assert rounded.dtype == torch.float32 and 0 < (rounded - exact).abs().max() < 0.02
    assert torch.allclose(lstm.eval()(inputs, lengths), exact, atol=1e-6)

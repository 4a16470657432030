import pytest
import torch
from allennlp.common import Params
from allennlp.data import Token, Vocabulary
from allennlp.data.token_indexers import PretrainedTransformerMismatchedIndexer
from allennlp.training import Checkpointer
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.moving_average import ExponentialMovingAverage
from allennlp.training.optimizers import Optimizer
from transformers import BertTokenizerFast


def scheduled(**params):
    optimizer = torch.optim.SGD([torch.nn.Parameter(torch.ones(1))], lr=1.0)
    return optimizer, LearningRateScheduler.from_params(Params(params), optimizer=optimizer)


def test_reduce_on_plateau_works():
    optimizer, scheduler = scheduled(type="reduce_on_plateau", patience=0, factor=0.5)
    scheduler.step(1.0)
    scheduler.step(2.0)
    assert optimizer.param_groups[0]["lr"] == 0.5


def test_exponential_decay_counts_steps():
    optimizer, scheduler = scheduled(type="hierparse_exponential_decay", factor=0.5, steps=10)
    scheduler.step_batch(30)
    scheduler.step()
    assert optimizer.param_groups[0]["lr"] == 0.125


def test_transformer_tokenizers_load(tmp_path):
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\ndog\n##s\n")
    BertTokenizerFast(str(tmp_path / "vocab.txt")).save_pretrained(tmp_path)
    indexer = PretrainedTransformerMismatchedIndexer(str(tmp_path))
    assert indexer.tokens_to_indices([Token("dogs")], Vocabulary())["token_ids"] == [2, 7, 8, 3]


def test_recovery_passes_over_a_cut_off_checkpoint(tmp_path):
    for epoch in (1, 2):
        for kind in ("model", "training"):
            torch.save({"epoch": epoch}, tmp_path / f"{kind}_state_e{epoch}_b0.th")
    newest = tmp_path / "training_state_e2_b0.th"
    newest.write_bytes(newest.read_bytes()[:-30])
    assert tuple(Checkpointer(tmp_path).load_checkpoint()) == ({"epoch": 1}, {"epoch": 1})


def test_a_recovered_average_follows_the_live_weights(tmp_path):
    torch.save(ExponentialMovingAverage([("w", torch.ones(1))]).state_dict(), tmp_path / "state")
    weight = torch.full((1,), 3.0)
    average = ExponentialMovingAverage([("w", weight)], decay=0.5)
    average.load_state_dict(torch.load(tmp_path / "state"))
    average.apply()
    average.assign_average_value()
    assert weight.item() == 2


@pytest.mark.parametrize("release, is_fused", [("2.3.1", False), ("2.4.0+cpu", True)])
def test_the_fused_kernel_is_used_on_a_cpu_only_where_torch_has_it(release, is_fused, monkeypatch):
    monkeypatch.setattr(torch, "__version__", release)
    weights = [("w", torch.nn.Parameter(torch.zeros(2)))]
    optimizer = Optimizer.by_name("adamw")(weights, [(["."], {"fused": True})])
    assert bool(optimizer.param_groups[0].get("fused")) == is_fused

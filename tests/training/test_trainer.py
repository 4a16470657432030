"""Our trainer's named options, and our models under AllenNLP's own trainer."""

import pytest
from allennlp.common.checks import ConfigurationError

from hierparse import Parser
from tests.oracles import is_tree
from tests.support import QUICK, TINY, metrics_of, record_of, train

STOCK = {"type": "gradient_descent", "optimizer": "adam", "num_epochs": 1}


def test_allennlps_own_trainer_trains_our_models(tmp_path):
    archive = train(TINY, tmp_path / "run", {"trainer": STOCK | {"run_confidence_checks": False}})
    (parsed,) = Parser.load(archive).parse([["Owls", "never", "bark"]])
    assert is_tree([word["head"] for word in parsed]) and "validation_LAS" in metrics_of(archive)


def test_our_callbacks_name_the_trainer_that_they_need(tmp_path):
    with pytest.raises(ConfigurationError, match="needs the trainer hierparse_trainer"):
        train(TINY, tmp_path / "run", {"trainer": STOCK | {"callbacks": ["hierparse_agreement"]}})


def test_callbacks_may_be_listed_and_the_trainer_left_unnamed(tmp_path):
    listed = [
        {"type": "hierparse_agreement"},
        {"type": "hierparse.plugin.Description", "note": "a"},
    ]
    trainer = {"optimizer": "adam", "num_epochs": 1, "run_confidence_checks": False}
    trainer |= {"callbacks": listed, "description": {"licence": "CC0"}}
    record = record_of(train(TINY, tmp_path / "run", {"trainer": trainer}))
    assert record.agreement and not record.calibration
    assert (record.about["note"], record.about["licence"]) == ("a", "CC0")


def test_an_option_is_turned_on_or_off_by_its_name(tmp_path):
    changes = {"trainer.calibration": None, "trainer.agreement": {}}
    record = record_of(train(TINY, tmp_path / "run", QUICK | changes))
    assert record.agreement and not record.calibration


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"trainer.validation_interval.epoks": 2}, "epoks"), ({"trainer.agreement": True}, "or null")],
)
def test_a_wrong_setting_of_an_option_is_refused(changes, message, tmp_path):
    with pytest.raises(ConfigurationError, match=message):
        train(TINY, tmp_path / "run", QUICK | changes)

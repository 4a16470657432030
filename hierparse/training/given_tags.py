import logging

from allennlp.common.checks import ConfigurationError

from hierparse.data.indexers import given_tags
from hierparse.training.trainer import Callback, HierparseTrainer
from hierparse.treebank.layout import BLANK

logger = logging.getLogger(__name__)


class GivenTagsCheck(Callback):
    """Stops a model that takes tags as input from training without any."""

    def start(self, trainer: HierparseTrainer) -> None:
        given = given_tags(trainer.model.vocab)
        lacking = [column.upper() for column, tags in given.items() if tags <= {BLANK}]
        if lacking and len(lacking) == len(given):
            raise ConfigurationError(
                f"the model takes {' and '.join(lacking)} tags as input, and the training data has "
                "none. Tag it, or choose a config that reads another column, such as "
                "wang_chang/upos.jsonnet, or one that reads no tags"
            )
        if lacking:
            logger.warning(
                "The training data has no %s, so the model reads only the other tags.", lacking[0]
            )

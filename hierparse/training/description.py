import re
from collections.abc import Iterable, Mapping
from typing import Any, Optional

from allennlp.data import DataLoader
from allennlp.training import GradientDescentTrainer, TrainerCallback

from hierparse.data.tag_indexer import required_tags
from hierparse.data.vocabulary_record import read_record, save_record, update_record
from hierparse.models import SentenceModel, TokenizerModel
from hierparse.training.dev_scores import dev_scores
from hierparse.version import __version__


@TrainerCallback.register("hierparse_description")
class Description(TrainerCallback):
    """Writes what `hierparse info` shows into the record. Registered as `hierparse_description`.

    Every run has one. To give it options, list it last among the callbacks.

    language, licence, note: any text, which `hierparse info` shows.
    """

    def __init__(
        self,
        serialization_dir: str,
        language: Optional[str] = None,
        licence: Optional[str] = None,
        note: Optional[str] = None,
    ) -> None:
        super().__init__(serialization_dir)
        self._given = {"language": language, "licence": licence, "note": note}

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Optional[dict[str, Any]] = None,
        epoch: Optional[int] = None,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        model = trainer.model
        if (
            metrics is None
            or not is_primary
            or not isinstance(model, SentenceModel | TokenizerModel)
        ):
            return
        inherited = read_record(model.vocab).about  # from the original of a fine-tuned model
        about: dict[str, Any] = {
            **{name: inherited[name] for name in ("language", "licence") if name in inherited},
            **{name: value for name, value in self._given.items() if value is not None},
            "version": __version__,
            "needs": required_tags(model.vocab),
            "parameters": sum(parameter.numel() for parameter in model.parameters()),
            "train": _file_names(trainer.data_loader),
            "dev": _file_names(trainer._validation_data_loader),
            "scores": dev_scores(metrics),
        }
        update_record(model.vocab, about=about)
        save_record(model.vocab, self.serialization_dir)


def _file_names(loader: Optional[DataLoader]) -> list[str]:
    """Without their folders or a URL's query, which are private."""
    given = getattr(loader, "data_path", [])
    if isinstance(given, Mapping):
        given = given["path"]  # both parts of a split name its files
    paths: Iterable[Any] = given if isinstance(given, list) else [given]
    without_queries = (re.sub(r"(://[^?]*)\?.*", r"\1", str(path)) for path in paths)
    return [re.split(r"[/\\]", path)[-1] for path in without_queries]

from pathlib import Path
from typing import Any, Optional

from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary

from hierparse.data.starting_point import read_starting_point
from hierparse.data.treebank_reader import TreebankReader
from hierparse.data.vocabulary_record import read_record
from hierparse.errors import InputError
from hierparse.record import ARCHIVE_PATH


@DatasetReader.register("hierparse_continued")
class ContinuedReader(TreebankReader):
    """A `hierparse_treebank` with the indexers of the model that is fine-tuned.

    Registered as `hierparse_continued`.

    pretrained_file: the archive to start from. The new archive does not need it.
    """

    def __init__(
        self, pretrained_file: str, serialization_dir: Optional[str] = None, **kwargs: Any
    ) -> None:
        if serialization_dir is not None and Path(serialization_dir, ARCHIVE_PATH).exists():
            vocab = Vocabulary.from_files(Path(serialization_dir, "vocabulary"))
            recipe = read_record(vocab).recipe
        else:
            recipe = read_starting_point(pretrained_file).recipe
        original = DatasetReader.from_params(Params(recipe["reader"]))
        if type(original) is not TreebankReader:
            raise InputError(pretrained_file, None, "it was not trained with hierparse_treebank")
        kwargs["token_indexers"] = original.token_indexers
        super().__init__(**kwargs)

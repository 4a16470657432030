from typing import Any, Optional

from allennlp.training import GradientDescentTrainer, TrainerCallback

from hierparse.data.vocabulary_record import save_record, update_record


@TrainerCallback.register("hierparse_tokenizer_storage")
class TokenizerStorage(TrainerCallback):
    """Puts a tokenizer that was trained alone in its own record, from where it is run.

    Registered as `hierparse_tokenizer_storage`.
    """

    def on_end(
        self,
        trainer: GradientDescentTrainer,
        metrics: Optional[dict[str, Any]] = None,
        epoch: Optional[int] = None,
        is_primary: bool = True,
        **kwargs: Any,
    ) -> None:
        if metrics is not None and is_primary:
            update_record(trainer.model.vocab, tokenizer=trainer.model.settings())
            save_record(trainer.model.vocab, self.serialization_dir)

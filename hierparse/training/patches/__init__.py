"""Patches AllenNLP 2.10.1 in memory. Each patch says what goes wrong without it."""

import functools

from allennlp.training import gradient_descent_trainer

from hierparse.training.patches import archiving, console, libraries, recovery, user_files


@functools.cache
def apply() -> None:
    archiving.load_archives_as_data()
    archiving.archive_without_folders()
    console.keep_log_off_console()
    console.print_final_scores()
    libraries.accept_current_libraries()
    recovery.recover_exactly()
    user_files.refuse_empty_data()
    user_files.score_all_of_dev()
    user_files.predict_carefully()


def add_default_callbacks(*callbacks: type) -> None:
    """A trainer puts these after a config's own callbacks, unless those include them."""
    gradient_descent_trainer.DEFAULT_CALLBACKS += callbacks

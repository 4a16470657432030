"""Patches AllenNLP 2.10.1 in memory. Each patch says what goes wrong without it."""

import functools

from hierparse.training.patches import archiving, checkpoints, console, libraries, user_files


@functools.cache
def apply() -> None:
    archiving.load_archives_as_data()
    archiving.archive_without_folders()
    archiving.save_record_with_vocabulary()
    console.keep_log_off_console()
    console.print_final_scores()
    checkpoints.restore_whole_checkpoints()
    libraries.accept_current_libraries()
    user_files.refuse_empty_data()
    user_files.predict_carefully()

"""Which output of a folder belongs to which input, and what becomes of those without one."""

import itertools
import logging
import os
from collections.abc import Sequence
from pathlib import Path

from hierparse import files
from hierparse.errors import HierparseError, InputError
from hierparse.files import PathLike
from hierparse.files.inputs import ending, files_of, name_inputs, without_endings
from hierparse.inference.output_records import OutputRecord, is_own
from hierparse.migrations import output_name_of_0_2
from hierparse.reading.earlier_outputs import without_earlier_outputs

_PLUS_ENDINGS = ("conllup", "cupt")
_NAMED_IN_A_MESSAGE = 20


def corpus_targets(patterns: Sequence[PathLike], folder: Path) -> dict[Path, Path]:
    """Each input file's output, placed as the file is below the folder that was named."""
    # A second run must not take the first one's results for input.
    found = {p: [name for name in files_of(p) if not _is_result(name, folder)] for p in patterns}
    by_target: dict[Path, Path] = {}
    for path, name in without_earlier_outputs(name_inputs(found)):
        if not os.path.isfile(path):
            raise InputError(files.source_name(path), None, "only local files can be resumed")
        source = Path(os.path.abspath(path))
        target = _target(source, name, folder)
        if by_target.setdefault(target, source) != source:
            cause = f"it and {by_target[target]} would both become {target.name}"
            raise InputError(source, None, cause)
    if not by_target:
        raise HierparseError(f"there is no input other than the results in {folder}")
    return {source: target for target, source in by_target.items()}


def tidy_outputs(folder: Path, targets: Sequence[Path]) -> None:
    """Removes the second output of a renamed input, and names those whose input is gone.

    Those stay, since the output may be all that is left of a text.
    """
    named = set(targets)
    others = (
        OutputRecord.of(path, folder)
        for path in sorted(folder.rglob("*"))
        if ending(path) in ("conllu", *_PLUS_ENDINGS) and path not in named
    )
    orphans = [record for record in others if record.fields and not record.has_source()]
    current = [OutputRecord.of(target, folder) for target in targets] if orphans else []
    by_content = {record.fields.get("source_digest"): record.target for record in current}
    kept, logger = [], logging.getLogger("hierparse")
    for orphan in orphans:
        digest = orphan.fields.get("source_digest")
        if digest and (successor := by_content.get(digest)) and orphan.own_digests():
            orphan.target.unlink()
            orphan.path.unlink()
            logger.warning(f"Removed {orphan.target}, as its input is now parsed in {successor}.")
        else:
            kept.append(orphan.target.relative_to(folder).as_posix())
    if kept:
        more = len(kept) - _NAMED_IN_A_MESSAGE
        logger.warning(
            f"{folder} holds outputs whose input is gone; delete them unless they belong to the "
            f"corpus: {', '.join(kept[:_NAMED_IN_A_MESSAGE])}" + f" and {more:,} more" * (more > 0)
        )


def _is_result(name: str, folder: Path) -> bool:
    path = Path(name).resolve()
    return folder in path.parents and is_own(path, folder)


def _target(source: Path, name: str, folder: Path) -> Path:
    """A file that an earlier run placed below another root, or named otherwise, stays there."""
    own_ending = f".{ending(source)}" if ending(source) in _PLUS_ENDINGS else ".conllu"
    usual = folder / (name + own_ending)
    names = usual.name, without_endings(source.name) + own_ending, output_name_of_0_2(source.name)
    places = [usual.parent, *(folder / source.parent.relative_to(up) for up in source.parents)]
    for place, known_name in itertools.product(dict.fromkeys(places), dict.fromkeys(names)):
        if source in OutputRecord.of(place / known_name, folder).places_of_source():
            return place / known_name
    return usual

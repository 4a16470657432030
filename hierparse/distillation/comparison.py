"""How close a student has come to its teacher, on text that it has not trained on."""

import time
from dataclasses import dataclass, replace
from pathlib import Path

from hierparse.annotation.annotator import annotate_with
from hierparse.distillation.teacher import Teacher
from hierparse.evaluation.scores import evaluate
from hierparse.inference.parser import Parser
from hierparse.inference.scoring import only_predicted, predict
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.streams import in_batches

_METRICS = ("UPOS", "XPOS", "UFeats", "Lemmas", "UAS", "LAS")
_TIMED_WORDS = 3_000


@dataclass(frozen=True)
class Comparison:
    """The outcome of `distill`.

    agreement: by metric, the student's score if the teacher's output is taken for right.
    held_out_words: how many words that is measured on.
    student_speed, teacher_speed: words a second on one thread, from given words.
    """

    agreement: dict[str, float]
    held_out_words: int
    student_speed: int
    teacher_speed: int

    def __str__(self) -> str:
        scores = ", ".join(f"{metric} {score:.1f}" for metric, score in self.agreement.items())
        return (
            f"Agreement with the teacher on {self.held_out_words:,} held-out words: {scores}.\n"
            f"On one core, the student parses {self.student_speed:,} words a second, "
            f"and the teacher {self.teacher_speed:,}."
        )


def compare(export: Path, teacher: Teacher, held_out: Path) -> Comparison:
    student = Parser.load(export)
    taught = [replace(s, language=teacher.language) for s in read_treebank(held_out)]
    timed = next(in_batches(taught, len, min(_TIMED_WORDS, sum(map(len, taught)) // 2)))
    # The rest comes first, so that the time of the student does not include its start.
    rest = predict(student, taught[len(timed) :])
    speeds = [_words_a_second(parser, timed) for parser in (student, teacher.parser)]
    columns = student.columns() & teacher.parser.columns(teacher.language)
    scores = only_predicted(evaluate(taught, predict(student, timed) + rest), columns, raw=False)
    agreement = {m: round(scores[m], 2) for m in _METRICS if scores.get(m) is not None}
    return Comparison(agreement, scores["words"], *speeds)


def _words_a_second(parser: Parser, sentences: list[Sentence]) -> int:
    start = time.perf_counter()
    annotate_with(parser.scorer, sentences)
    return round(sum(map(len, sentences)) / (time.perf_counter() - start))

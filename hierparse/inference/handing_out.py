"""Hands other processes raw text, and takes back its sentences finished and in order.

A worker splits whole paragraphs by itself. It cannot know how many sentences came before, so it
leaves a mark in their ids, for which the number is filled in here. A paragraph that is too long
for one passage is only tokenised by the workers, and its sentences are built here.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeGuard

from hierparse.annotation.options import Options
from hierparse.errors import FaultHandler, InputError
from hierparse.text.normalization import Passage
from hierparse.text.tokens import Token
from hierparse.tokenization.choice import Choice
from hierparse.tokenization.given_tokens import GivenTokens
from hierparse.tokenization.sentences import UNNUMBERED, SentenceBuilder
from hierparse.tokenization.splitting import RawPassage
from hierparse.treebank.sentence import Sentence
from hierparse.treebank.streams import in_batches, looking_ahead, seldom_collecting

if TYPE_CHECKING:
    from hierparse.inference.parser import Parser
    from hierparse.inference.reader import InputReader

_CHARACTERS_A_WORD = 6
_STRETCH_WORDS = 1_000

# Runs `function(parser, *arguments)` with a worker's parser. The work is in these languages.
Submit = Callable[[set[str], Callable[..., Any], tuple[Any, ...]], Future[Any]]


class _FaultOfText(NamedTuple):
    """It is for the handler that the text is read with, which may not be that of the models."""

    fault: InputError


# What became of one piece of work. A fault comes before the sentence that it is about.
_Outcomes = list[Sentence | InputError | _FaultOfText]


class _Stretch(NamedTuple):
    """Whole paragraphs of one document, with a builder that needs nothing of their reader."""

    passages: list[Passage]
    builder: SentenceBuilder | GivenTokens
    tokenizer: Choice


class _Resumed(NamedTuple):
    """The sentences that follow are this builder's, and its text is read up to the `place`."""

    builder: SentenceBuilder
    place: int


def hand_out(
    items: Iterable[Any],
    tokenizer: str,
    reader: "InputReader",
    submit: Submit,
    ahead: int,
    window_words: int,
    options: Options,
    as_text: bool,
    on_fault: FaultHandler,
) -> Iterator[Any]:
    """Splits and annotates sentences and raw passages, with `ahead` windows in the workers' hands.

    With `as_text`, a sentence comes back as its finished lines of CoNLL-U, and has no words.
    """

    def tokenize(choices: Sequence[Choice], texts: Sequence[str]) -> Future[list[list[Token]]]:
        return submit({choice.language for choice in choices}, tokenize_with, (choices, texts))

    def parse(window: list[Any]) -> Future[list[_Outcomes]] | None:
        work = list(filter(_is_work, window))
        return (
            submit(set(map(language_of, work)), _parse, (work, options, as_text)) if work else None
        )

    stretched = _in_stretches(items, lambda language: reader.tokenizers.choose(language, tokenizer))
    windows = in_batches(
        reader.split_with(tokenize, ahead, stretched, tokenizer), size_of, window_words
    )
    builder = None
    for window, future in looking_ahead(windows, parse, ahead):
        done = iter(future.result() if future else ())
        for item in window:
            if isinstance(item, _Resumed):
                (builder := item.builder).forget_before(item.place)
                continue
            for outcome in next(done) if _is_work(item) else [item]:
                if isinstance(outcome, InputError):
                    on_fault(outcome)
                elif builder and isinstance(outcome, _FaultOfText):
                    builder.on_fault(outcome.fault)
                elif builder and _is_unnumbered(outcome):
                    yield builder.numbered(outcome)
                else:
                    yield outcome


def size_of(item: Any) -> int:
    """About how many words an item has."""
    if isinstance(item, Sentence):
        return len(item) or len(item.comments) or 1
    if isinstance(item, RawPassage | _Stretch):
        passages = item.passages if isinstance(item, _Stretch) else [item.passage]
        return sum(len(passage.text) // _CHARACTERS_A_WORD + 1 for passage in passages)
    return 1


def language_of(item: Any) -> str:
    return str(getattr(getattr(item, "builder", item), "language", ""))


def _in_stretches(items: Iterable[Any], choose: Callable[[str], Choice]) -> Iterator[Any]:
    def kind(item: Any) -> tuple[Any, bool]:
        if not isinstance(item, RawPassage):
            return None, False
        return item.builder, item.passage.opens_paragraph and item.passage.closes_paragraph

    for (builder, is_whole), group in itertools.groupby(items, kind):
        if isinstance(builder, GivenTokens):
            yield _Stretch([builder.passage], builder, choose(builder.language))
        elif is_whole:
            for some in in_batches(group, size_of, _STRETCH_WORDS):
                passages = [item.passage for item in some]
                yield _Resumed(builder, passages[0].place)
                yield _Stretch(passages, builder.detached(passages), choose(builder.language))
        else:
            if builder:
                builder.leaves_unnumbered = True
                yield _Resumed(builder, 0)
            yield from group


def _is_work(item: Any) -> bool:
    return isinstance(item, _Stretch) or (isinstance(item, Sentence) and not item.is_passed_over)


def _is_unnumbered(item: Any) -> TypeGuard[Sentence]:
    return isinstance(item, Sentence) and any(UNNUMBERED in line for line in item.comments[:2])


def tokenize_with(
    parser: "Parser", choices: Sequence[Choice], texts: Sequence[str]
) -> list[list[Token]]:
    return parser.tokenizers.tokenize(choices, texts)


@seldom_collecting()
def _parse(
    parser: "Parser", work: list[_Stretch | Sentence], options: Options, as_text: bool
) -> list[_Outcomes]:
    stretches = [item for item in work if isinstance(item, _Stretch)]
    choices = [stretch.tokenizer for stretch in stretches for _ in stretch.passages]
    texts = [passage.text for stretch in stretches for passage in stretch.passages]
    tokens = iter(parser.tokenizers.tokenize(choices, texts))
    split = [_built(item, tokens) if isinstance(item, _Stretch) else [item] for item in work]
    split = [list(parser.in_default_language(outcomes)) for outcomes in split]
    sentences: list[Any] = list(filter(_is_work, itertools.chain(*split)))
    annotated = iter(parser.window_annotator(options)(sentences) if sentences else ())

    def finished(outcome: Any) -> Iterator[Sentence | InputError]:
        result = next(annotated) if _is_work(outcome) else outcome
        if isinstance(result, InputError):
            yield from (result, outcome)
        else:
            yield _as_text(result) if as_text and isinstance(result, Sentence) else result

    return [list(itertools.chain(*map(finished, outcomes))) for outcomes in split]


def _built(stretch: _Stretch, tokens: Iterator[list[Token]]) -> _Outcomes:
    outcomes: _Outcomes = []
    if isinstance(stretch.builder, SentenceBuilder):
        stretch.builder.on_fault = lambda fault: outcomes.append(_FaultOfText(fault))
    for passage in stretch.passages:
        for sentence in stretch.builder.add(passage, next(tokens)):
            outcomes.append(sentence)  # one by one, since faults come in between
    return outcomes


def _as_text(sentence: Sentence) -> Sentence:
    written = sentence.with_numbers_as_text()
    rows = "\n".join(written.lines()[len(written.comments) :])
    finished = Sentence.unread([*written.comments, *filter(None, [rows])], written.layout)
    others = tuple(map(_as_text, sentence.alternatives))
    return replace(finished, alternatives=others, is_passed_over=sentence.is_passed_over)

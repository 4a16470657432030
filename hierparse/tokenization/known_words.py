"""What is known of a language's words, by which a tokenizer's boundaries are corrected."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from hierparse.languages.dictionaries import dictionary_of
from hierparse.languages.names import language_code
from hierparse.record import Record
from hierparse.tokenization.trained.inventory import CASINGS
from hierparse.treebank.sentence import ANY_LANGUAGE


@dataclass(frozen=True)
class KnownWords:
    """Words in the plain view and in lower case.

    words, tags: the `lexicon` and the `tags` of a tokenizer's inventory.
    multiword: the multiword tokens of its treebank.
    function_words: pronouns, determiners and the like, which are capitalised only to open a
        sentence.
    keeps_stops: whether an abbreviation's stop is part of it, and no token of its own.
    keeps_numbers: whether a number such as `1,200` is one token.
    """

    language: str = ANY_LANGUAGE
    words: Mapping[str, int] = field(default_factory=dict)
    common_words: Collection[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    keeps_stops: bool = True
    keeps_numbers: bool = True
    tags: Sequence[str] = ()
    multiword: Collection[str] = ()

    @classmethod
    def of_record(cls, record: Record) -> "KnownWords":
        """Only the `words` and `tags` of its tokenizer, and its language if it has just one."""
        inventory = record.tokenizer["inventory"] if record.tokenizer else {}
        language = language_code(str(record.about.get("language") or "")) or ANY_LANGUAGE
        return cls(language, inventory.get("lexicon", {}), tags=inventory.get("tags", ()))

    def tag(self, word: str) -> str | None:
        """The tag that the word most often has in the treebank."""
        return self.tags[self.words[word] // CASINGS - 1] if word in self.words else None

    def casings(self, word: str) -> int:
        """The sum of `SEEN_IN_LOWER_CASE` and `SEEN_CAPITALISED_INSIDE`, where each holds."""
        return self.words.get(word, 0) % CASINGS

    def is_word(self, word: str) -> bool:
        """Asks the treebank, and then a dictionary, which is opened on first use."""
        if word.lower() in self.words:
            return True
        dictionary = dictionary_of(self.language)
        return any(form in dictionary for form in (word, word.lower(), word.capitalize()))

"""The bundled tokenizers on spacing and numbers that their treebanks do not show."""

import pytest

from hierparse.inference.bundled import languages_of
from hierparse.inference.parser import passages_by_text
from hierparse.inference.reader import InputReader
from hierparse.tokenization.choice import Tokenizers

READER = InputReader(Tokenizers(languages_of(["multilingual"])))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("it", "L’acqua è fredda.", ["L’ acqua è fredda ."]),
        ("it", "Parlo dell'acqua e d'Italia.", ["Parlo di l' acqua e d' Italia ."]),
        ("it", "Nel parco c'è un po' di sole.", ["In il parco c' è un po' di sole ."]),
        ("it", "Costa 1.200,50 euro.", ["Costa 1.200,50 euro ."]),
        ("el", "Είδα τον κ. Νικολάου χθες.", ["Είδα τον κ . Νικολάου χθες ."]),
        ("ja", "1,200円の本", ["1 , 200 円 の 本"]),  # as its treebank has it
        ("fr", "L'eau est froide aujourd'hui.", ["L' eau est froide aujourd'hui ."]),
        ("ru", "Прочитай главу 4. Она короткая.", ["Прочитай главу 4 .", "Она короткая ."]),
        ("de", "Lies Kapitel 4. Es ist kurz.", ["Lies Kapitel 4 .", "Es ist kurz ."]),
        ("de", "Sie las das 2. Mal.", ["Sie las das 2. Mal ."]),
    ],
)
def test_words_and_sentences(language, text, expected):
    (passages,) = passages_by_text([text], False, READER.tokenizers.languages.choice(language))
    sentences = list(READER.split(passages, "model"))
    assert [" ".join(sentence.column("form")) for sentence in sentences] == expected
    assert " ".join(s.comments[-1].removeprefix("# text = ") for s in sentences) == text

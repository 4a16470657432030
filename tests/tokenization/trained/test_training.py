"""Tokenizers trained on the fixtures, and on a small made-up language."""

import io
from random import Random

import numpy as np
import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.models import load_archive
from udtools import udeval

from hierparse import Parser
from hierparse.data.tokenizer_data import read_inventory
from hierparse.data.vocabulary_record import read_record
from hierparse.tokenization.trained.features import Featuriser
from hierparse.tokenization.trained.runtime import TrainedTokenizer
from hierparse.tokenization.trained.written import as_written, lay_out
from hierparse.treebank.conll import read_treebank
from hierparse.treebank.sentence import Sentence
from tests.support import QUICK, TRAIN, metrics_of, train


def made_up_treebank(path, sentences, seed):
    """`du` is two words only before `ko`. A prefix `b` hides an article. Numbers have spaces."""
    random = Random(seed)

    def stem():
        return "".join(random.choice("lmnprst") + random.choice("aeio") for _ in range(2))

    def phrase():
        word = stem()
        return random.choice(
            [
                [(word,)],
                [(word,), (stem(),)],
                [("du", "de", "le"), ("ko",)],
                [("du",), ("vi",)],
                [(f"b{word}", "b", "ha", word)],
                [(f"{word}x", word, "x")],
                [(f"{random.randint(1, 99)} 000",), (word,)],
            ]
        )

    lines = []
    for _ in range(sentences):
        tokens = [(stem().title(),), *phrase(), *phrase(), *phrase(), (".",)]
        number = 0
        for place, (form, *words) in enumerate(tokens):
            misc = "SpaceAfter=No" if place == len(tokens) - 2 else "_"
            if words:
                lines.append(
                    f"{number + 1}-{number + len(words)}\t{form}" + "\t_" * 7 + f"\t{misc}"
                )
            for word in words or [form]:
                number += 1
                tree = f"{number - 1}\tdep\t_\t{'_' if words else misc}"
                lines.append(f"{number}\t{word}\t_\t_\t_\t_\t{tree}")
        lines.append("")
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tokenizer")
    paths = {
        "TRAIN_PATH": made_up_treebank(folder / "train.conllu", 150, seed=0),
        "DEV_PATH": made_up_treebank(folder / "dev.conllu", 40, seed=1),
    }
    small = {"model.hidden_dim": 24, "data_loader.window_size": 60, "data_loader.passes": 2}
    return train("tokenizer.jsonnet", folder / "run", small, **paths)


@pytest.fixture(scope="module")
def model(archive):
    return load_archive(archive).model.eval()


@pytest.fixture(scope="module")
def tokenizer(model):
    return TrainedTokenizer.from_settings(read_record(model.vocab).tokenizer)


def words_of(tokenizer, text):
    (tokens,) = tokenizer.tokenize([text])
    return [token.words or text[token.start : token.end] for token in tokens]


def test_it_learns_the_language_by_udeval_and_by_its_own_metrics(archive):
    dev = archive.parent.parent / "dev.conllu"
    found = Parser.load(archive).parse_text(lay_out(as_written(read_treebank(dev)))[0])
    for tokens in found:
        for word in tokens.filter(id=lambda number: isinstance(number, int)):
            word["head"] = word["id"] - 1
    gold, predicted = (
        udeval.load_conllu(io.StringIO(text), "text", {})
        for text in (dev.read_text(), "".join(tokens.serialize() for tokens in found))
    )
    scores = udeval.evaluate(gold, predicted)
    for name in "Tokens", "Words", "Sentences":
        assert scores[name].f1 > 0.97
        own = metrics_of(archive)[f"validation_{name}"]
        assert own == pytest.approx(100 * scores[name].f1, abs=0.5)


def test_multiword_tokens_and_words_with_spaces(tokenizer):
    assert words_of(tokenizer, "Mala du ko du vi bsoso tetex 12 000 lipo.") == [
        *["Mala", ("de", "le"), "ko", "du", "vi", ("b", "ha", "soso"), ("tete", "x")],
        *["12 000", "lipo", "."],
    ]


def test_unseen_accents_and_invisible_characters_move_no_boundary(tokenizer):
    expected = ["Ma\u0316la\u0316", "\u200b", ("te\xadte\u0316", "x"), "\u200blipo", "．"]
    assert words_of(tokenizer, "Ma\u0316la\u0316 \u200b te\xadte\u0316x \u200blipo．") == expected


def test_tokens_cover_any_text_and_ignore_the_other_texts(tokenizer):
    random = Random(0)
    pieces = [*"aMx.0 ”語😀\u0316\u200d\ufe0f^]\\", " ", " du ko ", " 000", "bmala"]
    texts = ["".join(random.choices(pieces, k=random.choice([1, 3, 30, 700]))) for _ in range(150)]
    texts = [" ".join(text.split()) for text in texts if text.strip()]
    for text, tokens in zip(texts, tokenizer.tokenize(texts), strict=True):
        forms = [text[token.start : token.end] for token in tokens]
        assert "".join(forms).replace(" ", "") == text.replace(" ", "")
        assert all(form and form == form.strip() for form in forms)
        assert all(form[form.index(" ") - 1] == "0" for form in forms if " " in form)
        assert all(len(token.words) != 1 and all(token.words) for token in tokens)
        (alone,) = tokenizer.tokenize([text])
        assert [(t.end, t.words) for t in alone] == [(t.end, t.words) for t in tokens]
    assert tokenizer.tokenize([]) == []


def test_a_long_text_is_read_across_its_windows(tokenizer):
    sentence = "Mala du ko bsoso 12 000 lipo."
    assert words_of(tokenizer, " ".join([sentence] * 300)) == words_of(tokenizer, sentence) * 300


def test_the_graph_agrees_with_torch(model, tokenizer):
    text = "Mala du ko. Lipo tetex."
    features = torch.from_numpy(Featuriser(read_inventory(model.vocab))(f"\n{text}\n\n")[:-1])
    scores, _ = model.network(features[None].long())
    (tokens,) = tokenizer.tokenize([text])
    expected = scores[0, [token.end for token in tokens], 1].sigmoid().detach()
    np.testing.assert_allclose([token.sentence_end for token in tokens], expected, atol=0.01)


def stored_tokenizer(archive):
    return read_record(load_archive(archive).model.vocab).tokenizer


def test_a_parser_gets_the_same_tokenizer_whatever_its_seed_and_on_recovery(tmp_path):
    overrides = QUICK | {"trainer.tokenizer.data_loader.max_passes": 30}
    archive = train("compact.jsonnet", tmp_path / "run", overrides)
    settings = stored_tokenizer(archive)
    expected = ["The", "dog", "sleeps", "."]
    assert words_of(TrainedTokenizer.from_settings(settings), "The dog sleeps.") == expected
    assert metrics_of(archive)["tokenizer_validation_Words"] > 90
    archive.unlink()
    assert (
        stored_tokenizer(train("compact.jsonnet", archive.parent, overrides, recover=True))
        == settings
    )
    seeds = overrides | {"random_seed": 5, "pytorch_seed": 5}
    assert stored_tokenizer(train("compact.jsonnet", tmp_path / "other", seeds)) == settings


def test_a_treebank_without_spacing_gets_no_tokenizer(tmp_path):
    path = tmp_path / "train.conllu"
    text = "".join(Sentence(sentence.cells).to_conllu() for sentence in read_treebank(TRAIN))
    path.write_text(text.replace("SpaceAfter=No", "_"))
    with pytest.raises(ConfigurationError, match="neither SpaceAfter=No nor"):
        train("tokenizer.jsonnet", tmp_path / "alone", {}, TRAIN_PATH=path)
    assert stored_tokenizer(train("compact.jsonnet", tmp_path / "run", TRAIN_PATH=path)) is None
    assert "gets no tokenizer" in (tmp_path / "run/out.log").read_text()

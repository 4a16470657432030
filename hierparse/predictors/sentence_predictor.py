from collections.abc import Sequence
from typing import Any, Optional

from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor

from hierparse.annotation.annotator import (
    annotate_with,
    require_probabilities,
    with_enhanced_graphs,
)
from hierparse.annotation.codecs import CODECS
from hierparse.annotation.options import Options
from hierparse.data.treebank_reader import TreebankReader
from hierparse.data.vocabulary_record import read_record
from hierparse.errors import InputError
from hierparse.languages.choice import Languages
from hierparse.models.sentence_model import SentenceModel
from hierparse.predictors.json_lines import JsonLinesPredictor, Request
from hierparse.predictors.model_scorer import ModelScorer
from hierparse.reading.lexicons import as_lexicon
from hierparse.tokenization.choice import Tokenizers, require_tokenizer_name
from hierparse.tokenization.splitting import one_sentence
from hierparse.treebank.layout import BLANK
from hierparse.treebank.sentence import Sentence


@Predictor.register("hierparse")
class SentencePredictor(JsonLinesPredictor):
    """The default predictor of every tagger and parser.

    Instances from the dataset reader come out as CoNLL-U. `{"sentence": "..."}` and `{"words":
    [...], "upos": [...]}` come out as JSON, with a list for each predicted column.

    language: as in `Parser.load`. If the model has no tokenizer of its own, spaCy's rules for this
        language split a `sentence`. The default is the model's language.
    tokenizer: with `rules`, spaCy's rules are used even if the model has a tokenizer.
    offsets: give the start and end in `sentence` of each word's token.
    lexicon: a file of forms that stay one token, each with an optional lemma and UPOS.
    options: `confidence`, `minimum_risk`, `keep_annotation`, `k_best` and `enhanced`.
    """

    def __init__(
        self,
        model: SentenceModel,
        dataset_reader: TreebankReader,
        frozen: bool = True,
        language: Optional[str] = None,
        tokenizer: str = "model",
        offsets: bool = False,
        lexicon: Optional[str] = None,
        **options: Any,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self.model = model
        self.reader = dataset_reader
        self.annotator = model.annotator
        self.scorer = ModelScorer(model, dataset_reader)
        self.record = read_record(model.vocab)
        require_tokenizer_name(tokenizer)
        self.language, self.tokenizer, self.offsets = language, tokenizer, offsets
        self.options = Options(**options, lexicon=as_lexicon(lexicon))
        self._tokenizers = Tokenizers(Languages([self.record]), self.options.lexicon)
        self._choice = self._tokenizers.languages.choice(language, tokenizer)
        require_probabilities(self.scorer, self.options)

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})

    def annotate(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        parsed = annotate_with(self.scorer, sentences, self.options)
        return with_enhanced_graphs(sentences, parsed, self.options, self._tokenizers.languages)

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        sentences = [instance["sentences"].metadata for instance in instances]
        named = self._choice.named
        sentences = self.annotate([self._choice.mark(sentence, named) for sentence in sentences])
        return [{"conllu": sentence.to_conllu()} for sentence in sentences]

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        sentences = self.annotate([self._to_sentence(request) for request in inputs])
        return [self._to_json(sentence) for sentence in sentences]

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        return self.scorer.to_instance(self._to_sentence(json_dict))

    def _to_sentence(self, request: JsonDict) -> Sentence:
        place = request if isinstance(request, Request) else Request()
        if "words" in request:
            names = request.keys() & {*CODECS, "head", "deprel"}
            columns = {name: _as_column(request[name]) for name in names}
            given = Sentence.from_words(request["words"], columns, (), place.source, place.line)
            return next(self._choice.mark_all([given], place.source))
        if isinstance(text := request.get("sentence"), str):
            language, _ = self._choice.of_document([text], str, place.source, place.line)
            chosen = self._tokenizers.load(self._tokenizers.choose(language or "", self.tokenizer))
            sentence = one_sentence(text, chosen, place.source, place.line, self.offsets)
            return self._choice.mark(sentence, language)
        cause = 'expected {"sentence": "..."} or {"words": [...]}'
        raise InputError(place.source, place.line, cause)

    def _to_json(self, sentence: Sentence) -> JsonDict:
        result: JsonDict = {"words": sentence.column("form")}
        for column in self._model.columns:
            values = sentence.column(column)
            result[column] = list(map(int, values)) if column == "head" else values
        if self.options.enhanced:
            result["deps"] = sentence.column("deps")
        if self._choice.is_recorded:
            result["language"] = sentence.language
        if self.offsets:
            spans = sentence.offsets  # given words have none
            result["offsets"] = list(map(list, spans)) if spans else [None] * len(sentence)
        if self.options.confidence:
            result["confidence"] = [round(value, 4) for value in sentence.confidences]
            for column, its in sentence.tag_confidences.items():
                result[f"{column}_confidence"] = [round(value, 4) for value in its]
        if sentence.ranking:
            result["score"] = round(sentence.ranking.log_probability, 4)
        if sentence.alternatives:
            result["alternatives"] = list(map(self._to_json, sentence.alternatives))
        return result


def _as_column(values: Any) -> Any:
    """Heads are numbers, and null stands for `_`."""
    if not isinstance(values, list):
        return values
    return [BLANK if v is None else str(v) if isinstance(v, int) else v for v in values]

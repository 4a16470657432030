import io

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader
from allennlp.predictors import Predictor

from hierparse.data.vocabulary_record import read_record
from hierparse.errors import InputError
from hierparse.languages.choice import Languages
from hierparse.models.tokenizer import TokenizerModel
from hierparse.predictors.json_lines import JsonLinesPredictor, Request
from hierparse.tokenization.choice import Tokenizers
from hierparse.tokenization.splitting import raw_passages
from hierparse.treebank.sentence import ANY_LANGUAGE


@Predictor.register("hierparse_tokenizer")
class TokenizerPredictor(JsonLinesPredictor):
    """The default predictor of a tokenizer that was trained alone.

    `{"text": "..."}` or `{"sentence": "..."}` comes out as `sentences`, each a list of words.
    """

    def __init__(
        self, model: TokenizerModel, dataset_reader: DatasetReader, frozen: bool = True
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        tokenizers = Tokenizers(Languages([read_record(model.vocab)]))
        self._tokenizer = tokenizers.load(tokenizers.choose(ANY_LANGUAGE, "model"))

    def predict(self, text: str) -> JsonDict:
        return self.predict_json({"text": text})

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        place = inputs if isinstance(inputs, Request) else Request()
        if not isinstance(text := inputs.get("text", inputs.get("sentence")), str):
            raise InputError(place.source, place.line, 'expected {"text": "..."}')
        lines = ((place.line, line) for line in io.StringIO(text, newline=""))
        sentences = [
            sentence.column("form")
            for passage, builder in raw_passages(lines, place.source)
            for sentence in builder.add(passage, *self._tokenizer.tokenize([passage.text]))
        ]
        return {"sentences": sentences}

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return list(map(self.predict_json, inputs))

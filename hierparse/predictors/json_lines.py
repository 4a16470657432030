import json

from allennlp.common.util import JsonDict
from allennlp.predictors import Predictor

from hierparse.errors import InputError


class Request(dict):
    """A line of JSON that remembers where it stood, for error messages."""

    source = "<json>"
    line = 1


class JsonLinesPredictor(Predictor):
    """Names the line of a bad request, and writes a result as CoNLL-U if it has any."""

    def load_numbered_line(self, line: str, source: str, number: int) -> JsonDict:
        try:
            parsed = json.loads(line)
        except ValueError as error:
            cause = f"not JSON ({error}); for CoNLL-U input, add --use-dataset-reader"
            raise InputError(source, number, cause) from None
        request = Request(parsed if isinstance(parsed, dict) else {})
        request.source, request.line = source, number
        return request

    def dump_line(self, outputs: JsonDict) -> str:
        return outputs.get("conllu") or json.dumps(outputs, ensure_ascii=False) + "\n"

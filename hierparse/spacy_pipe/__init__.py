"""`nlp.add_pipe("hierparse")`. spaCy imports this for every pipeline, so it loads nothing heavy."""

from typing import Any, Optional, Union

from spacy.language import Language


@Language.factory(
    "hierparse",
    default_config={"model": None, "tokens": "spacy"},
    assigns=[f"token.{name}" for name in "lemma pos tag morph head dep is_sent_start".split()],
)
def make_component(
    nlp: Language,
    name: str,
    model: Optional[Union[str, list[str]]],  # noqa: UP007
    tokens: str,
) -> Any:
    """model: an archive or an export, or several to run in order; by default the bundled one.
    tokens: `spacy` keeps the document's tokens, and `model` replaces them by the model's own.
    """
    from hierparse.spacy_pipe.component import Component

    return Component([model] if isinstance(model, str) else model or [], tokens, nlp.lang or "xx")

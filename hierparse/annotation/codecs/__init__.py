"""One codec for each predicted column: gold values to targets, and scores back to strings.

To predict another column, write its codec and add it to the two tables here.
"""

from collections.abc import Mapping
from typing import Any

from hierparse import migrations
from hierparse.annotation.codecs.codec import Codec
from hierparse.annotation.codecs.feats import FeatureSet
from hierparse.annotation.codecs.labels import LabelSet
from hierparse.annotation.codecs.lemmas import LemmaRules

KINDS: dict[str, type[Codec]] = {kind.kind: kind for kind in (LabelSet, FeatureSet, LemmaRules)}

# The codecs that each column can have. The first is its default.
CODECS: dict[str, list[type[Codec]]] = {
    "upos": [LabelSet],
    "xpos": [LabelSet],
    "feats": [LabelSet, FeatureSet],
    "lemma": [LemmaRules],
}


def codec_from_settings(settings: Mapping[str, Any]) -> Codec:
    fields = migrations.current_codec(settings)
    return KINDS[fields.pop("kind")](**fields)

"""Unknown words on a plane, by t-SNE (Liu et al., Figure 7)."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from hierparse.errors import HierparseError, needing_extra
from hierparse.evaluation.scores import vocabulary
from hierparse.treebank.sentence import FORM, UPOS, Sentence

# Maps words to (words, dim), with a row of zeros for a word that it has no vector for.
Embed = Callable[[list[str]], np.ndarray]

_NEIGHBOURS = 5


def map_unknown_words(
    gold: Sequence[Sentence],
    train: Sequence[Sentence],
    embed: Embed,
    prototypes: Sequence[str] = (),
    max_words: int = 2000,
    seed: int = 0,
) -> dict[str, Any]:
    """`points` for the forms of `gold` that `train` lacks, each with its commonest UPOS.

    `neighbour_agreement` puts a number on the picture: the percentage of each unknown word's five
    nearest unknown words, by cosine before t-SNE, that have its UPOS.
    """
    with needing_extra("report", "a map of words"):
        from sklearn.manifold import TSNE  # slow to import

    tags: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in (*train, *gold):
        for word in sentence.words:
            tags[word[FORM]][word[UPOS]] += 1
    unknown = sorted(vocabulary(gold) - vocabulary(train) - set(prototypes))
    words = [*prototypes, *random.Random(seed).sample(unknown, min(len(unknown), max_words))]
    vectors = embed(words) if words else np.zeros((0, 1))
    norms = np.linalg.norm(vectors, axis=1)
    if missing := [word for word, norm in zip(prototypes, norms, strict=False) if norm == 0]:
        raise HierparseError(f"there is no vector for the prototype {missing[0]!r}")
    kept = [word for word, norm in zip(words, norms, strict=True) if norm > 0]
    vectors = vectors[norms > 0] / norms[norms > 0, None]
    if len(np.unique(vectors[len(prototypes) :], axis=0)) < 3:
        raise HierparseError("fewer than 3 unknown words have a vector of their own")

    upos = [tags[word].most_common(1)[0][0] if tags[word] else "_" for word in kept]
    tsne = TSNE(perplexity=min(30, (len(kept) - 1) / 3 + 0.5), init="random", random_state=seed)
    return {
        "points": [
            {"word": word, "upos": tag, "x": x, "y": y, "prototype": word in prototypes}
            for word, tag, (x, y) in zip(
                kept, upos, tsne.fit_transform(vectors).tolist(), strict=True
            )
        ],
        "without_vector": len(words) - len(kept),
        "neighbour_agreement": _agreement(vectors[len(prototypes) :], upos[len(prototypes) :]),
    }


def _agreement(unit_vectors: np.ndarray, upos: list[str]) -> float:
    similarity = unit_vectors @ unit_vectors.T
    np.fill_diagonal(similarity, -np.inf)
    nearest = np.argsort(-similarity, axis=1)[:, : min(_NEIGHBOURS, len(upos) - 1)]
    tags = np.array(upos)
    return 100 * float((tags[nearest] == tags[:, None]).mean())

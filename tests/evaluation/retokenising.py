"""Random treebanks over one text, which differ in every way that a tokenizer and a parser can."""

from tests.oracles import random_tree
from tests.support import read

CHOICES = {
    "lemma": ["_", "a", "b"],
    "upos": ["NOUN", "DET"],
    "xpos": ["_", "NN"],
    "feats": [
        "_",
        "Case=Nom",
        "Case=Nom|Style=Odd",
        "Case=Nom|Number=Sing",
        "Number=Sing|Case=Nom",
    ],
    "deprel": ["nsubj", "nsubj:pass", "obj", "det", "det:poss", "case", "punct"],
}


def random_pair(generator, noise):
    """Gold and predicted CoNLL-U. Each choice is made anew for the second with chance `noise`."""
    # So few letters that forms repeat, and multiword tokens can be aligned in several ways.
    text = "".join(generator.choices("aabAé", k=120))
    gold_choices = {}

    def choose_gold(key, draw):
        return gold_choices.setdefault(key, draw())

    def choose_predicted(key, draw):
        return gold_choices[key] if key in gold_choices and generator.random() > noise else draw()

    return [_treebank(text, generator, choose) for choose in (choose_gold, choose_predicted)]


def random_sentences(generator, noise):
    return [read(text) for text in random_pair(generator, noise)]


def _treebank(text, generator, choose):
    def happens(key, chance):
        return choose(key, lambda: generator.random() < chance)

    blocks, tokens, start = [], [], 0
    for end in range(1, len(text) + 1):
        if end == len(text) or happens(("token", end), 0.5):
            form = text[start:end]
            words = choose(("words", start, end), lambda form=form: _words(form, generator))
            tokens.append((start, form, words))
            start = end
            if end == len(text) or happens(("sentence", end), 0.25):
                blocks.append(_block(tokens, generator, choose))
                tokens = []
    return "".join(blocks)


def _words(form, generator):
    kind = generator.random()
    if kind < 0.15:  # like French `du`, whose words do not spell it
        return generator.choices(["a", "b", "A", "ab", "a b", form], k=generator.randint(2, 4))
    if kind < 0.5 and len(form) > 1:
        cut = generator.randrange(1, len(form))
        space = generator.choice([" ", "\u00a0"])
        return [form[:cut], form[cut:]] if kind < 0.35 else [form[:cut] + space + form[cut:]]
    return [form]


def _block(tokens, generator, choose):
    size = sum(len(words) for _, _, words in tokens)
    heads = choose(("tree", tokens[0][0], size), lambda: random_tree(generator, size))
    rows, number = [], 0
    for start, form, words in tokens:
        if len(words) > 1:
            rows.append([f"{number + 1}-{number + len(words)}", form, *"_" * 8])
        for position, word in enumerate(words):
            *tags, deprel = (
                choose((column, start, position), lambda values=values: generator.choice(values))
                for column, values in CHOICES.items()
            )
            rows.append([str(number + 1), word, *tags, str(heads[number]), deprel, "_", "_"])
            number += 1
        if generator.random() < 0.05:
            rows.append([f"{number}.1", "gap", *"_" * 8])
    return "".join("\t".join(row) + "\n" for row in rows) + "\n"

"""Derives UD's enhanced graph from a basic tree, by rules that are the same in every language."""

import functools
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from hierparse.languages.catalogue import CASE_LABELS
from hierparse.languages.names import code_of_treebank
from hierparse.text.normalization import lower
from hierparse.treebank.layout import BLANK, Cells
from hierparse.treebank.sentence import ID, Sentence
from hierparse.treebank.trees import gold_heads, has_tree

_SUBJECTS = ("nsubj", "csubj")
# A conjunct does not stand in these relations merely because the first conjunct does.
_NOT_SHARED = ("root", "conj", "parataxis", "punct", "cc", "case", "mark", "fixed", "goeswith")
_OTHER_CLAUSES = ("acl", "advcl", "csubj", "parataxis")
# The relation that a noun takes over from a relative word such as "where" or "whose".
_OF_A_NOUN = {"advmod": "obl", "det": "nmod"}


@dataclass(eq=False)
class _Node:
    """`arcs` has the word's heads in the enhanced graph, each with its relation."""

    number: int
    form: str = ""
    lemma: str = ""
    upos: str = ""
    feats: str = ""
    relation: str = ""
    dependents: list["_Node"] = field(default_factory=list)
    arcs: dict[int, str] = field(default_factory=dict)

    @property
    def kind(self) -> str:
        return self.relation.partition(":")[0]

    def under(self, *kinds: str) -> list["_Node"]:
        return [word for word in self.dependents if word.kind in kinds]

    def feature(self, name: str) -> list[str]:
        values = (pair.partition("=") for pair in self.feats.split("|"))
        return next((value.split(",") for key, _, value in values if key == name), [])


def with_enhanced_graph(sentence: Sentence, language: str) -> Sentence:
    """Replaces DEPS, and any empty nodes. A sentence without a whole tree stays as it is."""
    if not len(sentence) or not has_tree(sentence) or BLANK in sentence.column("deprel"):
        return sentence
    graph = _Graph(sentence, _case_labels(code_of_treebank(language)))
    deps = ["|".join(f"{h}:{r}" for h, r in sorted(word.arcs.items())) for word in graph.words[1:]]
    alternatives = tuple(with_enhanced_graph(tree, language) for tree in sentence.alternatives)
    enhanced = _without_empty_nodes(sentence).with_columns({"deps": deps})
    return replace(enhanced, alternatives=alternatives)


def _without_empty_nodes(sentence: Sentence) -> Sentence:
    if not any("." in row[ID] for _, row in sentence.cells.others):
        return sentence
    kept = [place for place, row in enumerate(sentence.rows) if "." not in row[ID]]
    extras = [sentence.extras[place] for place in kept] if sentence.extras else ()
    return replace(sentence, cells=Cells.of([sentence.rows[k] for k in kept]), extras=extras)


@functools.cache
def _case_labels(language: str) -> dict[str, frozenset[str]]:
    """By relation, the markers that may extend it. UD's validator allows only listed ones."""
    listed = json.loads(CASE_LABELS.read_bytes()).get(language, {})
    return {relation: frozenset(markers.split()) for relation, markers in listed.items()}


class _Graph:
    def __init__(self, sentence: Sentence, case_labels: Mapping[str, frozenset[str]]) -> None:
        columns = map(sentence.column, ("form", "lemma", "upos", "feats", "deprel"))
        rows = enumerate(zip(*columns, strict=True), start=1)
        self.words = [_Node(0), *(_Node(number, *row) for number, row in rows)]
        self._heads, self._case_labels = [0, *gold_heads(sentence)], case_labels
        for word in self.words[1:]:
            self._head_of(word).dependents.append(word)
        # For each predicate, the words that the enhanced graph has as its subjects.
        self._subjects: dict[_Node, list[_Node]] = defaultdict(list)
        from_the_top = list(_below(self.words[0]))
        for word in from_the_top:
            word.arcs[self._heads[word.number]] = self._labelled(word.relation, word)
        for word in from_the_top:
            self._find_subjects(word)
            self._share_objects(word)
        for word in from_the_top:
            self._share_heads(word)
        for word in from_the_top:
            self._resolve_relative_word(word)

    def _head_of(self, word: _Node) -> _Node:
        return self.words[self._heads[word.number]]

    def _attach(self, word: _Node, head: int, relation: str) -> None:
        if head != word.number:
            word.arcs.setdefault(head, relation)

    def _labelled(self, relation: str, word: _Node) -> str:
        """The relation with the word's preposition, conjunction or case, as in `obl:in`."""
        allowed = self._case_labels.get(relation, ())
        markers = self._markers(relation, word) if allowed else ()
        return next((f"{relation}:{marker}" for marker in markers if marker in allowed), relation)

    def _markers(self, relation: str, word: _Node) -> Iterator[str]:
        """What could extend the relation, with the most specific first."""
        if relation.startswith("conj"):
            # In "A, B and C", the conjunction of C is that of B too.
            later = [w for w in self._head_of(word).under("conj") if w.number >= word.number]
            words, cases = [cc for conjunct in later for cc in conjunct.under("cc")][:1], []
        else:
            words = [w for w in word.under("case", "mark") if w.relation in ("case", "mark")]
            cases = [lower(case) for case in word.feature("Case")]
            cases += [lower(case) for marker in words for case in marker.feature("Case")]
        for marker in [words, *([each] for each in reversed(words))] if words else ():
            parts = [part for each in marker for part in (each, *each.under("fixed"))]
            first, *rest = (lower(part.form) for part in parts)
            spellings = [first, *rest], [lower(parts[0].lemma), *rest]
            for name in map("_".join, [*spellings, [lower(part.lemma) for part in parts]]):
                yield from (*(f"{name}:{case}" for case in cases), name)
        if not words:
            yield from cases

    def _find_subjects(self, word: _Node) -> None:
        """A controlled verb and a conjunct take their subject from their head, if they lack one."""
        own, head = word.under(*_SUBJECTS), self._head_of(word)
        if own or any(dependent.relation == "expl" for dependent in word.dependents):
            self._subjects[word] = own
        elif word.kind == "xcomp":
            objects = head.under("obj") or head.under("iobj")
            self._subjects[word] = objects or self._subjects[head]
            for subject in self._subjects[word]:
                kind = "csubj" if subject.kind == "csubj" else "nsubj"
                self._attach(subject, word.number, f"{kind}{_voice(word)}:xsubj")
        elif word.kind == "conj" and _may_share_subject(head, word):
            self._subjects[word] = self._subjects[head]
            for subject in self._subjects[word]:
                self._attach(subject, word.number, _as_subject_of(word, subject.arcs[head.number]))

    def _share_objects(self, word: _Node) -> None:
        """In "reads and writes books", the object of the first verb stands after both."""
        if word.kind == "conj":
            for shared in self._head_of(word).under("obj", "ccomp", "xcomp"):
                if shared.number > word.number and not word.under(shared.kind):
                    self._attach(shared, word.number, shared.relation)

    def _share_heads(self, word: _Node) -> None:
        first = self._head_of(word)
        if word.kind != "conj":
            return
        for head, relation in first.arcs.items():
            if relation.partition(":")[0] not in _NOT_SHARED:
                is_basic = head == self._heads[first.number]
                has_marker = is_basic and word.under("case", "mark")
                own = self._labelled(first.relation, word) if has_marker else relation
                self._attach(word, head, own)

    def _resolve_relative_word(self, clause: _Node) -> None:
        """The noun takes the place of the relative word, which then refers to the noun."""
        first = self._head_of(clause) if clause.kind == "conj" else clause
        if first.kind != "acl" and first.relation != "advcl:relcl":
            return
        noun = self._head_of(first)
        relative = min(_relative_words(clause), key=lambda word: word.number, default=None)
        if relative is None or not noun.number or "ref" in relative.arcs.values():
            return
        if "relcl" not in first.relation and "Int" in relative.feature("PronType"):
            return  # it may be a question, as in "the question who came"
        for head, relation in relative.arcs.items():
            self._attach(noun, head, _OF_A_NOUN.get(relative.kind, relation))
        relative.arcs = {noun.number: "ref"}


def _below(top: _Node) -> Iterator[_Node]:
    """Each word comes after its head."""
    waiting = list(top.dependents)
    for word in waiting:
        waiting += word.dependents
        yield word


def _relative_words(clause: _Node) -> Iterator[_Node]:
    """Those of this clause, and not those of the clauses in it or of its conjuncts."""
    waiting = [word for word in clause.dependents if word.kind != "conj"]
    for word in waiting:
        if word.kind not in _OTHER_CLAUSES:
            waiting += word.dependents
            if "Rel" in word.feature("PronType") and not word.under("acl", "advcl"):
                yield word


def _may_share_subject(first: _Node, conjunct: _Node) -> bool:
    """An imperative, or a verb of another person, has a subject of its own that is left unsaid."""
    persons = [
        {person for word in (verb, *verb.under("aux", "cop")) for person in _person_of_verb(word)}
        for verb in (first, conjunct)
    ]
    agrees = not all(persons) or not persons[0].isdisjoint(persons[1])
    return agrees and "Imp" not in conjunct.feature("Mood")


def _person_of_verb(word: _Node) -> list[str]:
    return word.feature("Person") if word.upos in ("VERB", "AUX") else []


def _voice(predicate: _Node) -> str:
    return ":pass" if any(word.relation == "aux:pass" for word in predicate.dependents) else ""


def _as_subject_of(conjunct: _Node, relation: str) -> str:
    """The first conjunct's relation to its subject, in the voice of this conjunct."""
    kind, *details = relation.split(":")
    shares_auxiliary = "Part" in conjunct.feature("VerbForm") and not conjunct.under("aux", "cop")
    voice = ":pass" if shares_auxiliary and "pass" in details else _voice(conjunct)
    return kind + voice + ":xsubj" * ("xsubj" in details)

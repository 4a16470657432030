import json
import random
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import conllu
import jsonschema
import pytest
from udapi.core.document import Document
from udapi.core.root import Root
from udapi.tool.udpipeonline import UDPipeOnline

from hierparse import Parser, to_frame
from hierparse.treebank.conll import read_treebank
from tests.support import STORED, TRAIN, assert_valid

TEXT = "The old dog didn't sleep. Owls hunt at night.\n\nThe café is shut."
EXACT = "tokenizer=normalized_spaces&tagger&parser"


def written(sentences):
    return "".join(sentence.serialize() for sentence in sentences)


def words(sentence):
    return [(w["form"], w["lemma"], w["upos"], w["head"]) for w in sentence if w["upos"] != "_"]


def nodes(root):
    return [(node.form, node.lemma, node.upos, node.parent.ord) for node in root.descendants]


def test_udapis_client_gets_what_the_parser_gives(server, english):
    client = UDPipeOnline("en", server=f"{server.url}/")
    assert client.list_models()[0] == "english"
    assert client.segment_text("Dogs bark. Cats sleep.") == ["Dogs bark.", "Cats sleep."]
    root = Root()
    root.text = TEXT
    trees = client.tokenize_tag_parse_tree(root, resegment=True)
    assert list(map(nodes, trees)) == list(map(words, english.parse_text(TEXT)))

    root = Root()
    for form in ("Owls", "hunt", "mice"):
        root.create_child(form=form)
    client.tag_parse_tree(root)
    assert nodes(root) == words(*english.parse([["Owls", "hunt", "mice"]]))

    document = Document()
    document.create_bundle().create_tree().text = "Dogs bark. Cats sleep."
    client.process_document(document, ranges=True)
    (tree,) = document.trees
    assert tree.descendants[3].misc["TokenRange"] == "11:15"

    multipart = {"data": TEXT, "tokenizer": "normalized_spaces", "tagger": "", "parser": ""}
    assert client.perform_request(multipart) == written(english.parse_text(TEXT))


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_curls_form_and_a_get_give_the_same(server, tmp_path):
    (tmp_path / "in.txt").write_text(TEXT, "utf-8")
    fields = [f"data=@{tmp_path}/in.txt", "tokenizer=", "tagger=", "parser="]
    command = ["curl", "-sS", *(f"-F{field}" for field in fields), f"{server.url}/process"]
    result = json.loads(subprocess.check_output(command))["result"]
    assert result == server.result(TEXT)
    (tmp_path / "out.conllu").write_text(result, "utf-8")
    assert_valid(tmp_path / "out.conllu")
    by_get = server.get("/process?tokenizer&tagger&parser&data=Dogs+bark.")
    assert by_get["result"] == server.result("Dogs bark.")


@pytest.mark.parametrize(
    "name", ["english", "en", "eng", "english-ud-2.0-170801", "english-ewt-ud-2.12-230717"]
)
def test_a_model_is_chosen_by_id_name_or_code(name, server):
    assert server.get(f"/process?tokenizer&data=Yes&model={name}")["model"] == "english"


def test_each_step_fills_only_its_own_columns(server):
    given = "1\tDogs\tmine\tX\t_\t_\t0\tmine\t_\t_\n2\tbarked\tmine\tX\t_\t_\t1\tmine\t_\t_\n\n"
    both, tagged, parsed = (
        conllu.parse(server.result(given, steps))[0][0]
        for steps in ("tagger&parser", "tagger&parser=none", "parser&input=conllu=v2")
    )
    assert (both["lemma"], both["deprel"]) == ("dog", "nsubj")
    assert (tagged["lemma"], tagged["deprel"]) == ("dog", "mine")
    assert (parsed["lemma"], parsed["deprel"]) == ("mine", "nsubj")
    assert server.result(given.replace("\n", "\r\n"), "") == given


@pytest.mark.parametrize(
    ("data", "steps", "expected"),
    [
        ("a\xa0b c\nYes\n", "input=horizontal&output=vertical", "a b\nc\n\nYes\n\n"),
        ("a b\tX\nc\n\n\nYes", "input=vertical&output=horizontal", "a\xa0b c\nYes\n"),
        ("Don't go.\n\nStay.", "tokenizer&output=horizontal=paragraphs", "Do n't go .\n\nStay .\n"),
        ("A dog. A cat.\nNo", "tokenizer=presegmented&output=horizontal", "A dog . A cat .\nNo\n"),
        (" Go  on. We can't.", "tokenizer&output=plaintext=normalized_spaces",
         "Go on.\nWe can't.\n"),
        ("a\nb\n\nc", "input=horizontal&output=horizontal=paragraphs", "a\nb\n\nc\n"),
        ("a\nb\n\nc", "tokenizer=presegmented&output=horizontal=paragraphs", "a\nb\n\nc\n"),
        ("a\n\n\tb\tX\nc\n\n\nd", "input=vertical&output=horizontal=paragraphs", "a\nb c\n\nd\n"),
        ("", "tokenizer&tagger&parser", ""),
    ],
)  # fmt: skip
def test_the_other_formats(data, steps, expected, server):
    assert server.result(data, steps) == expected


def test_any_spacing_comes_back_exactly(server):
    generator = random.Random(0)
    pieces = [
        "Dogs",
        "don't",
        ".",
        "|",
        "\\s",
        "well-",
        " ",
        " ",
        "  ",
        "\n",
        "\r\n\r\n",
        "\t",
        "\xa0",
    ]
    for _ in range(40):
        text = "".join(generator.choices(pieces, k=8) + ["a"] + generator.choices(pieces, k=8))
        result = server.result(text, "tokenizer&model=en")
        assert server.result(result, "output=plaintext&model=en") == text


def test_spacing_is_written_as_udpipe_and_ud_have_it(server, tmp_path):
    assert "SpacesAfter=\xa0\n" in server.result("Owls\xa0hunt", "tokenizer")
    result = server.result("Owls saw 学生\n老师 and a well-\n(known) bat\u2028there.")
    assert "SpacesAfter=\\n" in result and not re.search("SpaceAfter=No.*SpacesAfter", result)
    (tmp_path / "out.conllu").write_text(result, "utf-8")
    assert_valid(tmp_path / "out.conllu")


@pytest.mark.parametrize(
    ("form", "named"),
    [
        ("tokenizer", "'data' is missing"),
        ("data=a&tokenizer=joint_with_parsing", "joint_with_parsing"),
        ("data=a&tokenizer&output=matxin", "matxin"),
        ("data=a&tokenizer&output=conllu=v1", "v1"),
        ("data=a&input=generic_tokenizer", "generic_tokenizer"),
        ("data=a&tokenizer&parser=beam_search=5", "beam_search"),
        ("data=a&tokeniser", "tokeniser"),
        ("data=1%09a%09_&parser", "data:1: expected 10"),
        ("data=caf%E9&tokenizer", "UTF-8"),
        ("data=a%00&tokenizer", "NUL"),
        ("data=a&tokenizer&model=no-such-model", "no model"),
        (f"data=a&tokenizer&model={STORED}/export.hierparse", "no model"),
    ],
)
def test_a_bad_request_is_told_why_in_plain_text(form, named, server):
    response = server.ask("/process", form)
    assert (response.status, response.headers.get_content_type()) == (400, "text/plain")
    assert named in response.text


def test_json_follows_its_description_and_equals_the_parser(server, english):
    given = [{"id": 7, "text": TEXT, "metadata": {"year": 1990, "text": "a\nb"}}, {"text": ""}]
    answer = server.get("/parse", json.dumps({"documents": given}))
    description = server.get("/openapi.json")
    jsonschema.validate(answer, description | {"$ref": "#/components/schemas/Answer"})
    first, second = answer["documents"]
    assert (first["id"], first["metadata"]) == (7, given[0]["metadata"])
    assert second == {"id": "2", "metadata": {}, "sentences": []}
    frame = to_frame(english.parse_text(TEXT, offsets=True, confidence=True))
    for column in ("form", "lemma", "head", "deprel", "start", "end", "confidence"):
        assert [w[column] for s in first["sentences"] for w in s["words"]] == list(frame[column])


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("{", "not JSON"),
        ('{"documents": [{"text": 1}]}', "$.documents[0].text"),
        ('{"documents": [], "k_best": 2}', "k_best"),
        ('{"documents": [{"text": "\\ud800"}]}', "document 1:1: this is not text"),
        ('{"documents": [], "language": "Klingon"}', "Klingon"),
    ],
)
def test_bad_json_is_told_why(body, named, server):
    response = server.ask("/parse", body)
    assert response.status == 400 and named in response.text


def test_a_very_long_sentence_is_parsed_in_its_place_and_gets_no_confidence(server):
    text = "\n\n".join("old dog " * pairs for pairs in (2, 501, 151, 3))
    answer = server.get("/parse", json.dumps({"documents": [{"text": text}], "language": "en"}))
    words = [sentence["words"] for sentence in answer["documents"][0]["sentences"]]
    found = [(len(its), "confidence" in its[0], its[0]["head"] is not None) for its in words]
    assert found == [(4, True, True), (1002, False, True), (302, True, True), (6, True, True)]


def test_requests_that_arrive_together_get_what_they_would_alone(server, english):
    texts = [" ".join(sentence.column("form")) for sentence in read_treebank(TRAIN)]

    def ask(text):
        assert server.ask("/process", "tokenizer&parser&data=" + "a" * 30_000).status == 400
        return server.result(text, EXACT)

    with ThreadPoolExecutor(16) as clients:
        assert list(clients.map(ask, texts)) == [written(english.parse_text(t)) for t in texts]


def test_only_the_models_that_were_named_are_offered(serve, tmp_path):
    mine = shutil.copy(STORED / "export.hierparse", tmp_path / "mine.hierparse")
    with serve("-m", mine, "-m", "english") as server:
        listed = server.get("/models")
        assert (list(listed["models"]), listed["default_model"]) == (["mine", "english"], "mine")
        assert listed["models"]["english"] == ["tokenizer", "tagger", "parser"]
        (parsed,) = conllu.parse(server.result("Owls hunt", "input=horizontal&tagger&parser"))
        assert words(parsed) == words(*Parser.load(mine).parse([["Owls", "hunt"]]))
        assert server.get("/process?tokenizer&data=Yes&model=en")["model"] == "english"
        assert server.ask("/process?tokenizer&data=Ja&model=de").status == 400

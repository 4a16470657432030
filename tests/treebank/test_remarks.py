import re
from dataclasses import replace

from hierparse.commands import main
from hierparse.treebank.sentence import Ranking
from tests.support import DEV, assert_valid, conllu, read


def test_only_the_parsers_own_remarks_are_dropped():
    rows = "1 a _ _ _ _ _ _ _ SpaceAfter=No", "2 b"
    (plain,) = read(conllu("# sent_id = s-2", *rows))
    (unranked,) = read(conllu("# sent_id = s", *rows))
    parsed = replace(unranked, confidences=[0.5, 1]).ranked(Ranking(2, -3.5))
    (written,) = read(parsed.to_conllu())
    assert written.comments[1:] == ["# confidence = 0.7500", "# rank = 2", "# score = -3.5000"]
    assert parsed.without_remarks() == written.without_remarks() == plain

    (foreign,) = read(
        conllu("# score = 4", "# confidence = low", "1 a _ _ _ _ _ _ _ Confidence=low")
    )
    assert foreign.without_remarks() == foreign


def test_k_best_leaves_valid_input_valid(tmp_path):
    comments = "# newdoc id = d", "# sent_id = s", "# parallel_id = pud/s1", "# text = Dogs bark"
    given, parsed = tmp_path / "given.conllu", tmp_path / "parsed.conllu"
    given.write_text(conllu(*comments, "1 Dogs _ X _ _ 2 nsubj", "2 bark _ X _ _ 0 root"))
    assert main(["parse", str(given), "--k-best", "2", "-o", str(parsed)]) == 0
    assert_valid(parsed)
    assert ["# parallel_id = pud/s1" in s.comments for s in read(parsed.read_text())] == [
        True,
        False,
    ]


def test_parsing_again_leaves_no_remark_on_the_old_tree(tmp_path):
    first, second, plain = (str(tmp_path / name) for name in ("first", "second", "plain"))
    assert main(["parse", str(DEV), "--confidence", "--k-best", "1", "-o", first]) == 0
    assert main(["parse", first, "-o", second]) == main(["parse", str(DEV), "-o", plain]) == 0
    # --k-best has given each sentence a new sent_id.
    found = re.sub(r"(sent_id = .*)-1\n", r"\1\n", (tmp_path / "second").read_text())
    assert found == (tmp_path / "plain").read_text()

import pytest

from hierparse.tokenization.plain_text import tokenize_sentence
from tests.support import conllu


@pytest.mark.parametrize(
    "expected",
    ["an e-mail to a non-member", "really ?!", "call 555-010-0199", "well - known", "stop !!!"],
)
def test_words_follow_ud(expected):
    text = expected.replace(" - ", "-").replace(" ?", "?").replace(" !", "!")
    assert tokenize_sentence(text, "en", "text", 1).column("form") == expected.split()


def test_a_contraction_is_a_multiword_token():
    assert tokenize_sentence("I can't!", "en", "text", 1).to_conllu() == conllu(
        "# sent_id = 1",
        "# text = I can't!",
        "1 I",
        "2-3 can't _ _ _ _ _ _ _ SpaceAfter=No",
        "2 ca",
        "3 n't",
        "4 !",
    )

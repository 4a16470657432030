import pytest

from hierparse.tokenization.rules import corrected_rules
from hierparse.tokenization.splitting import one_sentence, raw_passages
from tests.support import conllu, split_by

# Sentences are parted by |, and the text is what remains without it.
SENTENCES = [
    ("en", 'The gate was locked.| "Try the side door," said the porter.| (He had no key.)| “Hi.”'),
    ("en", '"Stop!" he said.| — Why?| -Because.| Well... maybe!!!| It is 3.5 m, i.e. long.'),
    ("es", "El tren salió.| ¿Quién falta?| ¡Corre!"),
    ("de", "Er ging.| „Wohin?“| »Fort.«| Gut."),
    ("fr", "Il part.| « Où va-t-il ? »| Personne ne sait."),
    ("en", "The mill is old.[3]| It burned twice.[4][5]| Nobody rebuilt it."),
    ("gu", "બિલાડી સૂતી છે.| કૂતરો ભસે છે.| હા."),
    ("xx", "고양이가 잔다.| 개가 짖는다.| ಬೆಕ್ಕು ಮಲಗಿದೆ.| End"),
    ("fr", "« Qui est là ? » demanda Luc.| Il crie : « Entrez ! »| Zoé continue."),
    ("es", "—¿Vienes? —preguntó Ana.| Nadie habló."),
    ("hy", "Կատուն քնած է։| Շունը հաչում է։"),
    ("xx", "बिल्ली सोती है।| کتا بھونکتا ہے۔| ድመት ተኛች።| End"),
    ("zh", "猫睡了。|“狗呢？”|「走了。」|好。"),
    ("en", "The kettle boiled.\u200b| We made tea.\u200e| It was good."),
]


def split(text, language="en"):
    return list(
        split_by(corrected_rules(language), raw_passages(enumerate(text.split("\n"), 1), "text"))
    )


@pytest.mark.parametrize(("language", "marked"), SENTENCES)
def test_sentences(language, marked):
    texts = [s.to_token_list().metadata["text"] for s in split(marked.replace("|", ""), language)]
    assert texts == [text.strip() for text in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("old.[3]", "old . [ 3 ]"),
        ("Type your id. They were wed, I'd say", "Type your id . They were wed , I 'd say"),
        ("It was \u200b good", "It was\u200b good"),
        ("\u200e \u200d It\n\u200b\n\n\u2060\nwas", "\u200e\u200dIt\u200b\u2060 was"),
        (
            "it 👨\u200d👩\u200d👧\u200d👦 😀😀. 🇭🇺 ❤️. 👍🏽",
            "it 👨\u200d👩\u200d👧\u200d👦 😀 😀 . 🇭🇺 ❤️ . 👍🏽",
        ),
        ("do\u00adn't", "do\u00ad n't"),
    ],
)
def test_words(text, words):
    assert [form for s in split(text) for form in s.column("form")] == words.split(" ")


def test_a_line_break_within_chinese_is_no_space():
    (sentence,) = split("猫在\n2020\n年睡了 a\nb", "zh")
    assert "# text = 猫在2020年睡了 a b" in sentence.comments


@pytest.mark.parametrize(
    "expected",
    ["an e-mail to a non-member", "really ?!", "call 555-010-0199", "well - known", "stop !!!"],
)
def test_words_follow_ud(expected):
    text = expected.replace(" - ", "-").replace(" ?", "?").replace(" !", "!")
    assert one_sentence(text, corrected_rules("en"), "text", 1).column("form") == expected.split()


def test_a_contraction_is_a_multiword_token():
    assert one_sentence("I can't!", corrected_rules("en"), "text", 1).to_conllu() == conllu(
        "# sent_id = 1",
        "# text = I can't!",
        "1 I",
        "2-3 can't _ _ _ _ _ _ _ SpaceAfter=No",
        "2 ca",
        "3 n't",
        "4 !",
    )

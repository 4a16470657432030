import pytest

from hierparse.tokenization.plain_text import parse_text, split_sentences, split_words

# Sentences are parted by |, and the text is what remains without it.
SENTENCES = [
    ("en", 'The gate was locked.| "Try the side door," said the porter.| (He had no key.)| “Hi.”'),
    ("en", '"Stop!" he said.| — Why?| -Because.| Well... maybe!!!| It is 3.5 m, i.e. long.'),
    ("es", "El tren salió.| ¿Quién falta?| ¡Corre!"),
    ("de", "Er ging.| „Wohin?“| »Fort.«| Gut."),
    ("fr", "Il part.| « Où va-t-il ? »| Personne ne sait."),
    ("en", "The mill is old.[3]| It burned twice.[4][5]| Nobody rebuilt it."),
    ("hy", "Կատուն քնած է։| Շունը հաչում է։"),
    ("xx", "बिल्ली सोती है।| کتا بھونکتا ہے۔| ድመት ተኛች።| End"),
    ("zh", "猫睡了。|“狗呢？”|「走了。」|好。"),
    ("en", "The kettle boiled.\u200b| We made tea.\u200e| It was good."),
]


def split(text, language="en"):
    return list(parse_text(enumerate(text.split("\n"), 1), "text", language))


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


def test_the_released_functions_keep_their_results():
    first, second = split_sentences("I can't. Go", "en")
    assert first == (0, "I can't.", ["I", "ca", "n't", "."], [True, False, False, True])
    assert second == (9, "Go", ["Go"], [True])
    assert split_words("I can't. Go", "en").words == [*first.words, "Go"]

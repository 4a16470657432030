import pytest

from hierparse.errors import InputError
from hierparse.reading.markdown_syntax import MAX_LIST_DEPTH

MARKDOWN = """\
---
title: Not prose
---
# The *old* barn

We saw [two owls](http://example.org/owls.html). They **hunt** mice &amp; voles,
and sleep[^1][^1] in `old
lofts` by day. ![A picture](owl.png)

```python
print("no prose")
```

- [x] Buy seed
- Mend the 2\\*4

| Bird | Food |
|---|---|
| Owl | Mice |

<!-- a note -->
<p>It <b>rained</b> all day.</p>

> Stay <i>dry</i>.

[^1]: So we were told.
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_markdown_gives_its_prose_with_offsets_in_the_file(ending, save, english):
    text = "\ufeff" + MARKDOWN.replace("\n", ending)
    sentences = list(english.read([save("notes.md", text)], offsets=True))
    assert [sentence.comments[-1].removeprefix("# text = ") for sentence in sentences] == [
        "The old barn",
        "We saw two owls.",
        "They hunt mice & voles, and sleep in old lofts by day.",
        "Buy seed",
        "Mend the 2*4",
        *"Bird Food Owl Mice".split(),
        "It rained all day.",
        "Stay dry.",
        "So we were told.",
    ]
    for sentence in sentences:
        written = [text[start:end] for start, end in sentence.offsets]
        unescaped = [form.replace("&amp;", "&").replace("\\", "") for form in written]
        assert unescaped == sentence.column("form")
    assert text[: sentences[1].offsets[-1][0]].endswith(".html)")
    assert sentences[1].line == 6


@pytest.fixture
def read(save, english, caplog):
    """The texts of a file's sentences, joined by bars, and what was said to be skipped."""

    def read_markdown(text):
        sentences = english.read([save("a.md", text)], language="en")
        found = "|".join(s.comments[-1].removeprefix("# text = ") for s in sentences)
        return found, "".join(caplog.messages)

    return read_markdown


def nested(depth):
    return "".join(f"{'  ' * level}- Owls hunt.\n" for level in range(depth))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\nNote: we left.\n\nOwls hunt.\n\n---\n\nMice", "Note: we left.|Owls hunt.|Mice"),
        ("---\nAnna: we left.\n\nBob: we stayed.\n\n---", "Anna: we left.|Bob: we stayed."),
        ("---\nOwls hunt.\n---\nMice hide.", "Owls hunt.|Mice hide."),
        ("[Ann]: maybe\n\n[Bob]: never", "[Ann]: maybe|[Bob]: never"),
        ("Owls hunt.\n\n```\n\n# Mice\n\nThey *hide*.\n", "Owls hunt.|Mice|They hide."),
        ("<!-- Owls hunt.\n\nMice hide.", "<!-- Owls hunt.|Mice hide."),
        ("<b>If</b> a<b and c>d we stop", "If a<b and c>d we stop"),
        ("<laughs>\nwe left", "<laughs> we left"),
        ("<ul><li>Owls hunt</li></ul>Mice hide", "Owls hunt|Mice hide"),
        ("<details open><summary>Owls</summary>Mice</details>", "Owls|Mice"),
        ("Owls <Note kind='x'>hunt</Note> mice", "Owls hunt mice"),
        ("Give <dir> a <title> now", "Give <dir> a <title> now"),
        ('<iframe src="a" mozallowfullscreen></iframe>Owls hunt', "Owls hunt"),
        ("<p>Use the <code>`</code> key</p><p>and the ` key</p>", "Use the ` key|and the ` key"),
        ("Use a <script> tag", "Use a <script> tag"),
        ("1. [ ] See [the owls](http://a.example/b)", "See the owls"),
        (nested(MAX_LIST_DEPTH) + "\nMice hide.", "Owls hunt.|" * MAX_LIST_DEPTH + "Mice hide."),
    ],
)  # fmt: skip
def test_what_may_be_prose_is_kept(text, expected, read):
    assert read(text) == (expected, "")


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("---\n" + "#" * 80 + "\n# Notes\n---\nOwls hunt.", "1 word as front matter (line 3)"),
        ("---\ntitle: A: B\n\ntags:\n- c\n---\nOwls hunt.", "5 words as front matter (lines 2-5)"),
        ('+++\n[a]\nb = "c"\n+++\nOwls hunt.', "3 words as front matter (lines 2-3)"),
        ("    Dear Ann,\n\nOwls hunt.\n\n```\nx = 1\n```", "4 words as code (lines 1, 6)"),
        ("Owls <script>let a</script>hunt.", "as code (line 1)"),
        ("Owls <!-- or\nbats -->hunt.", "2 words as HTML comments (lines 1-2)"),
        ("Owls [hunt][1].\n\n[1]: a.html 'Bats'", "as link definitions (line 3)"),
        ("Owls [hunt][a].\n\n[a]: LICENSE\n[b]: <> (no)", "as link definitions (lines 3-4)"),
        ("---\nTitle: A\n\nog:image: b\n---\nOwls hunt.", "as front matter (lines 2-4)"),
        ('+++\na = """\nBats fly\n"""\n+++\nOwls hunt.', "as front matter (lines 2-3)"),
        ("Owls [hunt](quietly).", "1 word as targets of links (line 1)"),
        ("Owls hunt. ![A bat](b.png)", "2 words as descriptions of pictures (line 1)"),
        ("| Owls hunt. |\n|---|\n| | Bats |", "1 word as cells beyond a table's header (line 3)"),
    ],
)
def test_what_is_skipped_is_named_with_its_lines(text, skipped, read):
    found, message = read(text)
    assert found == "Owls hunt." and message.startswith("a.md: skipped") and skipped in message


@pytest.mark.parametrize("text", [nested(MAX_LIST_DEPTH + 1), "> " * 500 + "Owls hunt."])
def test_deeper_nesting_is_refused(text, read):
    with pytest.raises(InputError, match=r"a.md:\d+: lists and quotations may be nested up to"):
        read(text)

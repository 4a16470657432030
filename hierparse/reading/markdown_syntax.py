"""The dialect of Markdown that is read: markup that could as well be prose counts as prose."""

import re
from collections.abc import Collection

from markdown_it import MarkdownIt
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock, reference
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

MAX_LIST_DEPTH = 40
# A list and its item take a level each. markdown-it drops whatever lies deeper than this.
MAX_LEVEL = 2 * MAX_LIST_DEPTH + 2

ADDRESS = re.compile(r"[/#:]|<>|\w\.\w")
TAG_NAME = re.compile(r"<(/?)([A-Za-z][A-Za-z0-9-]*)")
BLOCK_ELEMENTS = {*block_names, "pre", "textarea"}
CODE_ELEMENTS = ("script", "style", "pre")

_OFTEN_NOT_CLOSED = "br hr wbr p li dd dt tr td th".split()
_ATTRIBUTE_WITH_VALUE = re.compile(r"""\s[\w:.-]+\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)""")
_ATTRIBUTES_WITHOUT_VALUE = set(
    "allowfullscreen async autoplay border checked controls defer disabled download hidden loop "
    "markdown muted nowrap open playsinline required reversed selected".split()
)
_DEFINITION = re.compile(r"\[([^\]]{1,999})\]:\s*(\S+)")
_LABEL_IN_USE = re.compile(r"\[([^\[\]]+)\](?!:)")
_TOML_FENCE = re.compile(r"(?m)^\+\+\+(?= *$)")
# A key, or a line that goes with one: an indented value, a list item, a comment or a TOML table.
_SETTING = re.compile(r"""[\w"'$][\w"' .:-]*(:(\s|$)|=)|[\s#\]}]|-(\s|$)|\[.*\]\s*$""")


def parse_blocks(text: str) -> list[Token]:
    text = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    fenced = _TOML_FENCE.sub("---", text, count=2) if _TOML_FENCE.match(text) else text
    blocks = _parser().use(front_matter_plugin).parse(fenced)
    is_toml = text.startswith("+")
    if (
        blocks
        and blocks[0].type == "front_matter"
        and not _are_settings(blocks[0].content, is_toml)
    ):
        return _parser().parse(text)
    return blocks


def parse_after_lone_fence(text: str) -> list[Token]:
    return _parser().disable("fence").parse(text)


def is_lone_fence(block: Token) -> bool:
    """Whether a fence is never closed, so that all the rest of the file would be code."""
    first, stop = block.map or (0, 0)
    lines_inside = block.content.count("\n") + (block.content[-1:] not in ("\n", ""))
    return block.type == "fence" and stop - first - lines_inside < 2


def is_tag(text: str, closed_elements: Collection[str]) -> bool:
    """Tells a tag from words in angle brackets, as in `<laughs>` and `a<b and c>d`."""
    if (tag := TAG_NAME.match(text)) is None:
        return False
    bare_words = _ATTRIBUTE_WITH_VALUE.sub("", text[tag.end() :]).strip("/>").lower().split()
    name = tag[2].lower()
    is_element = name in closed_elements or name in _OFTEN_NOT_CLOSED
    is_marked = "=" in text or text.endswith("/>")
    has_no_words = set(bare_words) <= _ATTRIBUTES_WITHOUT_VALUE or '="' in text
    return (is_element or is_marked) and has_no_words


def _parser() -> MarkdownIt:
    parser = MarkdownIt(options_update={"maxNesting": MAX_LEVEL})
    # Without `text_join`, an escape stays a token of its own, with the markup that it had.
    parser.enable(["table", "strikethrough"]).disable("text_join")
    parser.block.ruler.at("reference", _link_definition)
    parser.core.ruler.after("inline", "html_as_inline", _html_as_inline)
    return parser.use(tasklists_plugin).use(footnote_plugin, inline=False, move_to_end=False)


def _link_definition(state: StateBlock, first: int, stop: int, silent: bool) -> bool:
    """A definition leads to an address or is used by a link, unlike the turn `[Anna]: Yes.`"""
    found = _DEFINITION.match(state.src, state.bMarks[first] + state.tShift[first])
    if found is None:
        return False
    if "labels" not in state.env:
        state.env["labels"] = {label.lower() for label in _LABEL_IN_USE.findall(state.src)}
    is_definition = found[1].lower() in state.env["labels"] or ADDRESS.search(found[2])
    return bool(is_definition) and reference(state, first, stop, silent)


def _html_as_inline(state: StateCore) -> None:
    """Splits each block of HTML into tags and text, as a paragraph is split."""
    html = MarkdownIt("zero", {"html": True}).enable(["html_inline", "entity", "newline"])
    html.disable("text_join")
    for block in state.tokens:
        if block.type == "html_block":
            block.type, block.children = "inline", html.parseInline(block.content)[0].children


def _are_settings(text: str, is_toml: bool) -> bool:
    """Tells front matter from paragraphs between two rules, which may start with `Note:` too."""
    lines = text.split("\n")
    filled = [line for line in lines if line.strip()]
    are_sentences = all(line[0].isupper() and not line[-1].isalnum() for line in filled)
    has_paragraphs = len(filled) < len(lines) and are_sentences
    return all(map(_SETTING.match, filled[:1] if is_toml else filled)) and not has_paragraphs

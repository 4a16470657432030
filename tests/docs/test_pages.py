import re

import pytest

from hierparse import Parser
from scripts import write_reference
from tests.support import ROOT


def test_every_link_leads_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("path", write_reference.PAGES, ids=lambda path: path.stem)
def test_a_reference_page_is_what_the_code_says(path):
    assert path.read_text("utf-8") == write_reference.PAGES[path]()


def test_the_readmes_picture_is_the_bundled_models_parse():
    text = re.search(r'echo "(.*?)" \| hierparse parse', (ROOT / "README.md").read_text("utf-8"))[1]
    (sentence,) = Parser.load().parse_text(text)
    assert (ROOT / "docs/plots/parse.svg").read_text("utf-8").strip() == sentence.to_svg().strip()

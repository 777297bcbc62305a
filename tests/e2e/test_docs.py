"""The manual's links lead somewhere, and its lists are whole."""

import re

from harness import ROOT

MANUAL = sorted((ROOT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"^```.*?^```|^    [^\n]*", "", page.read_text(), flags=re.S | re.M)


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_link_leads_somewhere():
    found = [(page, link) for page in [ROOT / "README.md", *MANUAL] for link in links(page)]

    assert found
    assert [(page.name, link) for page, link in found if not leads_somewhere(page, link)] == []


def test_the_readme_leads_to_every_page():
    assert {f"docs/{page.name}" for page in MANUAL} - set(links(ROOT / "README.md")) == set()


def test_the_architecture_page_names_real_files():
    named = re.findall(r"`((?:base|sandbox|runner|server|cli|web|tools)/[\w./-]*)`",
                       prose(ROOT / "docs" / "architecture.md"))

    assert named
    assert [path for path in named if not (ROOT / path).exists()] == []


def test_the_table_of_built_in_problems_is_whole():
    manual = (ROOT / "docs" / "problems.md").read_text()
    rows = re.findall(r"^\| (easy|medium|hard) \|(.*)", manual, re.M)
    listed = {name: difficulty for difficulty, row in rows for name in re.findall("`(.*?)`", row)}

    assert listed == {path.stem: re.search(r"^difficulty: (\w+)", path.read_text(), re.M)[1]
                      for path in (ROOT / "problems").glob("*.yaml")}

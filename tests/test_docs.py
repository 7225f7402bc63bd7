"""The manual says what the product does."""

import re
import tomllib
from pathlib import Path

from kites_voice.cli.arguments import parse
from kites_voice.language import Phrasebook, Scope, load_language
from kites_voice.rules import ESTIMATED_DECK
from kites_voice.storage import Settings, read_settings
from scripts import write_commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "models/README.md", ROOT / "audio/README.md"]


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_command_list_is_what_the_language_files_give():
    assert text("docs/commands.md") == write_commands.page(), "run scripts/write_commands.py"


def test_every_setting_is_explained_and_the_example_opens(tmp_path):
    page = text("docs/settings.md")
    assert [name for name in vars(Settings()) if not re.search(rf"`\[?{name}\b", page)] == []
    (tmp_path / "example").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    assert read_settings(tmp_path / "example").synonyms


def test_the_example_of_a_wording_works():
    example = tomllib.loads(re.search(r"```toml\n(.*?)```", text("docs/languages.md"), re.DOTALL)[1])
    assert Phrasebook(load_language("en", example)).parse("I hurl red down", [Scope.CALLS])


def test_the_estimated_deck_in_the_rules_is_the_one_that_is_dealt():
    listed = re.findall(
        r"([a-z]+(?: with [a-z]+)?) (\d+)",
        re.search(r"Estimated deck: (.*?)\.", text("docs/rules.md"), re.DOTALL)[1].replace("\n", " "),
    )
    assert {name.replace(" with", ""): int(count) for name, count in listed} == ESTIMATED_DECK


def test_every_example_command_line_parses():
    lines = [
        line for page in PAGES for line in re.findall(r"^ *kites-voice ([^#\n]+)", text(page), re.MULTILINE)
    ]
    assert len(lines) > 5
    assert all(parse(line.split()).command for line in lines)


def test_every_link_leads_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", text(page))]
    assert [link for page, link in links if not (page.parent / link).exists()] == []

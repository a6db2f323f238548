"""The manual says what the product does."""

import doctest
import re
import shlex
from importlib import import_module

import pytest

import abandekit
from abandekit.cli.app import COMMANDS
from tests.manual import GALLERY, PAGES, refreshed
from tests.support import RECORDS, ROOT, needs_scan, run
from tests.workbench.served import Served

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


SCANNING = [needs_scan, pytest.mark.slow]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=SCANNING if page.name == "scanning.md" else ())
        for page in PAGES
    ],
)
def test_examples_print_what_the_page_shows(page, workspace):
    assert refreshed(page) == page.read_text(encoding="utf-8")
    assert not doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed
    if page.name == "gallery.md":
        # Pixels differ between versions of the libraries that draw them.
        drawn, kept = (
            {path.name: path.read_bytes() for path in (top / GALLERY).glob("*.svg")}
            for top in (workspace, ROOT)
        )
        assert drawn == kept


@each_page
def test_records_in_the_page_are_valid_and_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for format, example in re.findall(r"(?s)```(agn|yaml|csv)\n(.*?)```", text):
        assert {
            abandekit.validate(record, strict=True).valid for record in abandekit.parse(example, format)
        } == {True}
    for target, heading in re.findall(r"\]\((?!https://)([^)#]+)#?([^)]*)\)", text):
        linked = (page.parent / target).read_text(encoding="utf-8", errors="replace")
        headings = re.findall(r"(?m)^#+ (.*)", linked)
        assert heading in ["", *(title.lower().replace(" ", "-") for title in headings)]


def example_of(command):
    example = re.search(r"(?s)Example: abandekit (.*?)\n\n", run(command, "--help").stdout)[1]
    return shlex.split(example)


@pytest.mark.parametrize(
    "command",
    [
        pytest.param(name, marks=SCANNING if name == "scan" else ())
        for name in COMMANDS
        if name not in ("serve", "bundle")
    ],
)
def test_each_help_has_an_example_that_runs(command, workspace):
    arguments = example_of(command)
    # These examples read records that have deliberate errors.
    status = 1 if command in ("repair", "standings", "publish", "stats") else 0
    assert (arguments[0], run(*arguments).exit_code) == (command, status)


def test_the_example_of_serve_runs(workspace):
    with Served(*example_of("serve")[1:]) as served:
        assert "15 games" in served.ask("api/look", {})[1]["regions"]["tally"]


def test_help_lists_the_commands_and_the_options_of_render_in_sections():
    sections = re.findall(r"(?m)^(\S.*):\n  (\w+) ", run("--help").stdout)
    assert [command for _, command in sections] == ["validate", "scan", "find", "event", "serve"]
    render = run("render", "--help").stdout
    articles = re.search(r"(?ims)^articles.*?:\n(.*?)\n\n", render)[1]
    assert "--paper" in articles and "--dpi" not in articles


def modules_with_examples():
    sources = [
        path for path in (ROOT / "abandekit").rglob("*.py") if ">>> " in path.read_text(encoding="utf-8")
    ]
    return sorted(
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in sources
    )


@pytest.mark.parametrize("name", modules_with_examples())
def test_the_examples_in_docstrings_run(name, workspace):
    failed, attempted = doctest.testmod(import_module(name), extraglobs={"abandekit": abandekit})
    assert attempted and not failed


def test_the_public_names_are_documented():
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    assert [name for name in abandekit.__all__ if f"`{name}`" not in page] == []
    assert [name for name in abandekit.__all__ if not getattr(abandekit, name).__doc__] == []
    for name, row in re.findall(r"(?m)^\| `([A-Z]\w+)` \|(.*)", page):
        members = {member for member in dir(getattr(abandekit, name)) if not member.startswith("_")}
        assert members - set(dir(list)) - set(re.findall(r"`(\w+)", row)) == set(), name


def test_the_example_records_are_as_described():
    invalid = [
        record.origin.file for record in abandekit.read(RECORDS) if not abandekit.validate(record).valid
    ]
    names = [name.removeprefix(str(RECORDS))[1:].split(".")[0].replace("\\", "/") for name in invalid]
    faulty = ["faulty/" + path.stem for path in sorted((RECORDS / "faulty").iterdir())]
    assert names == [
        *faulty,
        "spring-swiss/round1",
        "spring-swiss/round2",
        "winter-cup/round2",
        "winter-cup/round4",
        "winter-cup/round5",
    ]

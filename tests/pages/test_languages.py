"""Translations: the catalogues are complete, and diagrams, printouts and sites use the chosen language."""

import csv
import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from string import Formatter

import openpyxl
import pytest
from pypdf import PdfReader

import abandekit
from abandekit.notation.results import TERMINATIONS
from abandekit.support.languages import catalogue, in_language, languages
from abandekit.support.wording import Phrase
from tests.catalogues import LOCALE, TEMPLATE, phrases, read
from tests.support import DATA, PROGRAM, RULEBOOK, one, run, run_json

OTHERS = languages()[1:]
# Common English words that occur in none of the inputs. Any of them in the output shows an untranslated phrase.
ENGLISH = re.compile(
    r"(?<![\w-])(?:the|and|to|of|in hand|White|Black|wins|[Rr]ound|"
    r"Player|Points|Table|After|Better|bye|not|vs|board|Game)(?![\w-])"
)


# Extracting the phrases from the source takes about a second.
source_phrases = cache(phrases)


def keys(catalog):
    return {(message.context, message.id) for message in catalog if message.id}


def arguments(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_the_template_has_every_phrase():
    assert keys(read(TEMPLATE)) == keys(source_phrases()), "run python -m tests.catalogues"


@pytest.mark.parametrize("language", OTHERS)
def test_a_catalogue_has_every_phrase_with_its_arguments(language):
    catalog = read(LOCALE / f"{language}.po")
    assert keys(catalog) == keys(source_phrases())
    for message in (message for message in catalog if message.id):
        codes, texts = (
            [forms] if isinstance(forms, str) else forms for forms in (message.id, message.string)
        )
        assert all(texts) and not message.fuzzy, message.id
        assert set().union(*map(arguments, texts)) == set().union(*map(arguments, codes)), message.id


def words_in(path):
    """Return all the text in a file that is shown, or that a screen reader speaks."""
    if path.suffix == ".pdf":
        return " ".join(page.extract_text() for page in PdfReader(path).pages)
    text = re.sub(r"(?s)<(script|style)\b.*?</\1>", "", path.read_text(encoding="utf-8-sig"))
    return " ".join(
        [re.sub(r"<[^>]*>", " ", text), *re.findall(r'(?:title|aria-label|data-label)="([^"]*)"', text)]
    )


@pytest.fixture
def event(workspace):
    """An event that contains no English word, and has every kind of irregular game."""
    records = [
        record.without("comments").with_tags(Event="Pokal", Site=None)
        for record in abandekit.read("records/spring-swiss")
    ]
    Path("event").mkdir()
    abandekit.write(records, "event/games.agn")
    Path("event/broken.agn").write_text('[Round "4"] [White "Club A"] [Black "Club B"] d4 d5 zz9 1-0')
    return Path("event")


@pytest.mark.slow
@pytest.mark.parametrize("language", OTHERS)
def test_no_english_is_left(language, event):
    abandekit.event(event, language=language)
    noted = run(
        "analyse", event / "games.agn", "--game", 1, "--nodes", 300_000, "--language", "en", "-o", "noted.agn"
    )
    run(
        "analyse",
        DATA / "analysis" / "short-solution.agn",
        "--nodes",
        2_000_000,
        "--puzzles",
        "--language",
        language,
        "-o",
        "puzzle.agn",
    )
    abandekit.save(next(abandekit.read("puzzle.agn")).with_tags(Event=None, White=None, Black=None))
    Path("out").mkdir()
    for name in ("a.svg", "a.html"):
        run("render", "noted.agn", "--ply", 48, "--language", language, "-o", f"out/{name}")
        run("render", event / "games.agn", "--game", 2, "-o", f"out/illegal-{name}")
    run(
        "render",
        "noted.agn",
        "--article",
        "--number-diagrams",
        "--language",
        language,
        "-o",
        "out/article.pdf",
    )
    run("render", event / "games.agn", "--every", 12, "-o", "out/pages.svg")
    for extra, name in (([], "puzzle.html"), (["--article"], "puzzle.md")):
        run("render", "puzzle.agn", "--puzzle", *extra, "--language", language, "-o", f"out/{name}")
    run("scoresheet", event, "--round", 1, "-o", "out/sheets.pdf")
    run("pair", event, "--round", 1, "-o", "out/wall.pdf")
    report = run("standings", event, "-o", "out/report.pdf")
    run("publish", event, "-o", "out/site")
    files = [path for path in Path("out").rglob("*.*") if path.suffix in (".svg", ".html", ".md", ".pdf")]
    assert (
        len(files) > 30
        and {path.name: ENGLISH.findall(words_in(path)) for path in files if ENGLISH.search(words_in(path))}
        == {}
    )
    assert all(
        f'lang="{language}"' in path.read_text(encoding="utf-8")
        for path in files
        if path.suffix in (".svg", ".html")
    )
    assert "left out as invalid" in report.stderr and "Better:" in noted.stdout


def test_dates_decimals_and_quotation_marks_follow_the_language(workspace):
    record = one('[Date "2026-12-05"] d4 {ein "starker" Zug [%eval 1.5]} d5 *')
    for language, parts in (
        ("en", ["2026-12-05", '"starker"', "+1.5"]),
        ("de", ["5.12.2026", "„starker“", "+1,5"]),
        ("it", ["05/12/2026", "«starker»", "+1,5"]),
    ):
        abandekit.render(record, "a.md", language=language)
        assert all(part in Path("a.md").read_text(encoding="utf-8") for part in parts)
    run("standings", "records/autumn-open", "--language", "de", "-o", "report.csv")
    with Path("report.csv").open(encoding="utf-8-sig") as stream:
        assert "0,5" in [row["Punkte"] for row in csv.DictReader(stream, delimiter=";")]
    assert (
        "the language must be en, de or it" in run("render", "records/article.agn", "--language", "xx").stderr
    )


def test_german_columns_are_hyphenated(workspace):
    record = abandekit.Record.from_moves("d4 d5").with_comment(
        1, "Die Verteidigungsmöglichkeiten verschwinden. " * 40
    )
    for language in ("de", "en"):
        abandekit.render(record, "a.pdf", article=True, language=language)
        assert bool(re.search(r"\w[-\u00ad]\n", words_in(Path("a.pdf")))) == (language == "de")


@pytest.mark.parametrize("language", OTHERS)
def test_a_filled_scoresheet_reads_back(language, workspace):
    abandekit.event("event", players=["A", "B"], board="square", language=language)
    abandekit.pair("event")
    abandekit.scoresheet("event/sheets.xlsx", folder="event")
    workbook = openpyxl.load_workbook("event/sheets.xlsx")
    sheet, start = (
        workbook.active,
        next(row[0].row for row in workbook.active.rows if "→" in str(row[0].value)),
    )
    assert not ENGLISH.search(" ".join(str(cell.value) for row in sheet.rows for cell in row))
    sheet.cell(start, 3, "d4"), sheet.cell(start + 1, 2, "d5"), sheet.cell(start + 1, 3, "e4")
    results, causes = sheet.data_validations.dataValidation
    sheet[str(results.sqref)] = "0-1"
    for cause, word in zip(TERMINATIONS, causes.formula1.strip('"').split(","), strict=True):
        sheet[str(causes.sqref)] = word
        workbook.save("event/sheets.xlsx")
        (record,) = abandekit.read("event/sheets.xlsx")
        assert (len(record.plies), record.tags["Board"], record.tags["Termination"], record.problems) == (
            3,
            "square",
            cause,
            (),
        )
    assert run_json("standings", "event")[1]["to_be_played"] == []


def test_an_analysis_in_one_language_is_replaced_by_one_in_another():
    record = one(" ".join(RULEBOOK))
    german = abandekit.analyse(record, nodes=300_000, language="de")
    assert "Besser:" in abandekit.dumps(german.record) and "Better:" in german.mistakes[0].explanation
    again, fresh = (
        abandekit.analyse(game, nodes=300_000, language="it").record for game in (german.record, record)
    )
    assert again == fresh and "Besser" not in abandekit.dumps(again)


def with_language(folder, code, translations):
    """Copy the program into `folder`, add a catalogue to the copy, and return a function that runs the copy."""
    shutil.copytree(LOCALE.parent, folder / "abandekit")
    text = TEMPLATE.read_text(encoding="utf-8")
    for english, translation in translations.items():
        text = text.replace(f'msgid "{english}"\nmsgstr ""', f'msgid "{english}"\nmsgstr "{translation}"')
    (folder / "abandekit" / "locale" / f"{code}.po").write_text(text, encoding="utf-8")
    return lambda *words: subprocess.run(
        [*PROGRAM, *words], cwd=folder, capture_output=True, text=True, check=False
    )


@pytest.mark.slow
def test_one_catalogue_adds_a_language_and_its_standings_file_is_not_read_as_games(workspace):
    words = {"Black to move": "Zwart aan zet", "rank": "plaats", "player": "speler", "points": "punten"}
    program = with_language(workspace, "nl_BE", words)
    drawn = program("render", "--position", "d4:B d5:W black", "--language", "nl-be").stdout
    assert "Zwart aan zet" in drawn and "17 in hand" in drawn and 'lang="nl-BE"' in drawn
    program("standings", "records/autumn-open", "--language", "nl_BE", "-o", "records/autumn-open/r.csv")
    assert "speler" in Path("records/autumn-open/r.csv").read_text(encoding="utf-8")
    assert program("pair", "records/autumn-open", "--dry-run").returncode == 0


@pytest.mark.parametrize("translation", ["door {naam}", "door {name", "door", 'door "{name}"'])
def test_a_translation_with_wrong_arguments_is_reported(translation, workspace):
    program = with_language(workspace, "nl", {"notes by {name}": translation})
    result = program("render", "records/article.agn", "--language", "nl")
    assert result.returncode == 2 and "nl.po is faulty" in result.stderr


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('msgstr "{others} und {last}"', 'msgstr "{others:und} {last}"', "wrong format after others"),
        ("Reihe nach: {names:commas}", "Reihe nach: {names}", "wrong format after names"),
        ("charset=utf-8", "charset=CHARSET", "charset=UTF-8"),
        (" plural=(n != 1);", "", "Plural-Forms"),
        ("plural=(n != 1)", "plural=EXPRESSION", "plural form"),
    ],
)
def test_a_faulty_catalogue_is_reported(old, new, reason, workspace, monkeypatch):
    text = (LOCALE / "de.po").read_text(encoding="utf-8")
    Path("xx.po").write_text(text.replace(old, new), encoding="utf-8")
    monkeypatch.setattr("abandekit.support.languages._CATALOGUES", Path())
    with pytest.raises(abandekit.AbandekitError, match=f"xx.po is faulty: .*{reason}"):
        catalogue("xx")


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="gettext's msgfmt is not installed")
@pytest.mark.parametrize("language", OTHERS)
def test_gettext_accepts_the_catalogue(language, workspace):
    checked = subprocess.run(["msgfmt", "-c", LOCALE / f"{language}.po"], capture_output=True, check=False)
    assert (checked.returncode, checked.stderr) == (0, b"")


@pytest.mark.parametrize(
    "options", ["-o a.svg --numbers 45-52", "-o a.svg --every 26", "-o a.html", "-o a.md"]
)
def test_italian_pages_write_passa(options, workspace):
    run("render", "records/rulebook-game.agn", "--language", "it", *options.split())
    text = words_in(Path(options.split()[1]))
    assert "passa" in text and not re.search(r"\bpass\b", text)


def test_a_phrase_is_fitted_into_an_italian_sentence_but_a_name_is_not():
    first, problem = Phrase("Round {number}", number=1), Phrase("White's {move}", move="d4")
    with in_language("it"):
        assert Phrase("Standings after {round}", round=first) == "Classifica dopo il turno 1"
        assert Phrase("Standings during {round}", round="Finale") == "Classifica provvisoria: Finale in corso"
        assert Phrase("Error: {problem}", problem=problem) == "Errore: la mossa d4 del Bianco"


def test_emphasis_subheadings_numbered_diagrams_and_a5(workspace):
    record = one("d4 {[%heading The start] A [%em quiet] move, *not* [%strong loud]. [#]} d5 {[#]} *")
    abandekit.render(record, "a.md", number_diagrams=True)
    text = Path("a.md").read_text(encoding="utf-8")
    assert "### The start\n\nA *quiet* move, \\*not\\* **loud**." in text and "![Diagram 2: after" in text
    for article in (True, False):
        abandekit.render(record, "a.html", article=article)
        assert "A <em>quiet</em> move, *not* <strong>loud</strong>." in Path("a.html").read_text(
            encoding="utf-8"
        )
    abandekit.render(record, "a.pdf", article=True, paper="a5")
    assert round(PdfReader("a.pdf").pages[0].mediabox.width) == 420 and "A quiet move" in words_in(
        Path("a.pdf")
    )

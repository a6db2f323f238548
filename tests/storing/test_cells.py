"""Edits of spreadsheets: where new cells go, which cells keep their type, and which edits are refused."""

import csv
import os
import shutil
import subprocess
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

import abandekit
from tests.support import DATA, ods, run

pytestmark = pytest.mark.usefixtures("samples")


def tags(name):
    return [record.tags for record in abandekit.read(name)]


def values(name):
    book = openpyxl.load_workbook(name)
    return {
        (sheet.title, cell.coordinate): cell.value
        for sheet in book
        for row in sheet
        for cell in row
        if cell.value
    }


def workbook(name, rows, *merged):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(name)


def refused(name, *flags):
    """Run an edit that must fail and change nothing, and return its error message."""
    before = Path(name).read_bytes()
    result = run("edit", name, *flags)
    assert (result.exit_code, Path(name).read_bytes(), list(Path().glob("*.bak"))) == (2, before, [])
    return result.stderr


@pytest.mark.parametrize("extension", ["csv", "xlsx", "ods"])
def test_a_new_tag_goes_right_of_notes_without_a_heading(extension):
    name = f"unheaded-notes.{extension}"
    first, *others = tags(name)
    assert run("edit", name, "--game", 1, "--set", "Site=Hall").exit_code == 0
    assert tags(name) == [first | {"Site": "Hall"}, *others]
    if extension == "csv":
        assert Path(name).read_text().splitlines()[:3] == [
            "White,Black,Result,Moves,,Site",
            "Player A,Player B,*,d4 d5 e4,fee still owed,Hall",
            "Player C,Player D,*,d4 d5 e4 c3,arrived late",
        ]
    if extension == "xlsx":
        assert values(name) == values(DATA / "editing" / name) | {
            ("Round 1", "H3"): "Site",
            ("Round 1", "H4"): "Hall",
        }


def test_a_new_tag_skips_merged_cells_and_hidden_columns():
    assert run("edit", "merged-scoresheet.xlsx", "--game", 1, "--set", "Site=Hall").exit_code == 0
    new = (
        values("merged-scoresheet.xlsx").items() - values(DATA / "editing" / "merged-scoresheet.xlsx").items()
    )
    assert new == {(("Table 1", "G4"), "Site"), (("Table 1", "H4"), "Hall")}
    workbook("hidden.xlsx", [["White", "Moves"], ["A", "d4"]])
    book = openpyxl.load_workbook("hidden.xlsx")
    book.active.column_dimensions.group("C", "D", hidden=True)
    book.save("hidden.xlsx")
    assert run("edit", "hidden.xlsx", "--set", "Site=Hall").exit_code == 0
    assert values("hidden.xlsx")["Sheet", "E2"] == "Hall"


def test_number_and_date_cells_keep_their_type():
    result = run("edit", "unheaded-notes.xlsx", "--game", 1, "--set", "Round=5", "--set", "Date=9.3.2026")
    cells = values("unheaded-notes.xlsx")
    assert (cells["Round 1", "A4"], cells["Round 1", "B4"]) == (5, datetime(2026, 3, 9))
    assert (
        "has formulas" in result.stderr
        and openpyxl.load_workbook("unheaded-notes.xlsx").calculation.fullCalcOnLoad
    )
    assert run("edit", "unheaded-notes.xlsx", "--game", 1, "--set", "Round=1.10").exit_code == 0
    assert values("unheaded-notes.xlsx")["Round 1", "A4"] == "1.10"


@pytest.mark.slow
def test_libreoffice_shows_the_edit_and_the_right_sums(tmp_path):
    if not shutil.which("soffice"):
        is_required = os.environ.get("ABANDEKIT_REQUIRE_BROWSER") and os.name == "posix"
        (pytest.fail if is_required else pytest.skip)("there is no LibreOffice on the PATH")
    names = ["number-to-text.ods", "name-from-formula.xlsx"]
    for name in names:
        settings = ["--set=Round=5", "--set=Date=2026-04-01", "--set=Site=Hall"]
        assert run("edit", name, "--game", 1, *settings).exit_code == 0
    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true,false,false,-1"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", every_sheet, *names],
        check=True,
        capture_output=True,
    )
    for stem in (Path(name).stem for name in names):
        games, notes = (
            list(csv.reader(Path(f"{stem}-{sheet}.csv").read_text().splitlines()))
            for sheet in ("Round 1", "Notes")
        )
        assert games[3][:3] == ["5", "2026-04-01", "Player A"] and "Hall" in games[3]
        assert dict(notes)["Sum"] == "8" and dict(notes)["Last"] in ("2026-04-01", "46113")


def test_a_formula_is_not_overwritten_and_the_error_names_its_cell():
    assert "cell C4 of the worksheet Round 1 contains a formula" in refused(
        "name-from-formula.xlsx", "--rename", "Player A=Z"
    )
    assert run("edit", "name-from-formula.xlsx", "--rename", "Player D=Z").exit_code == 0
    assert [game["White"] for game in tags("name-from-formula.xlsx")] == ["Player A", "Player C", "Player B"]


def test_an_edit_is_refused_if_the_row_would_stop_being_a_game():
    workbook("a.xlsx", [["White", "Black", "Result"], ["A", "B"], ["C", "D"]])
    assert "cell A2 of the worksheet Sheet, would no longer be recognised as a game" in refused(
        "a.xlsx", "--game", 1, "--unset", "Black"
    )


def test_a_cell_merged_over_several_rows_applies_to_each_of_their_games():
    rows = [
        ["Round", "White", "Black", "Result"],
        [1, "A", "B", "1-0"],
        [None, "C", "D", "0-1"],
        [2, "A", "C", "1-0"],
    ]
    workbook(
        "a.xlsx", [*rows, [None] * 4, [None, "B", "D", "1-0"]], "A2:A3", "A4:A5", "B4:B5", "C4:C5", "D4:D5"
    )
    assert [game.get("Round") for game in tags("a.xlsx")] == ["1", "1", "2", None]
    assert "cell A2 of the worksheet Sheet gives the Round of other games too" in refused(
        "a.xlsx", "--game", 2, "--set", "Round=3"
    )
    abandekit.save([record.with_tags(Round=3) for record in abandekit.read("a.xlsx")][:2])
    assert values("a.xlsx")["Sheet", "A2"] == 3 and [game.get("Round") for game in tags("a.xlsx")][:2] == [
        "3",
        "3",
    ]

    def row(first, *others):
        cells = "".join(f"<table:table-cell><text:p>{text}</text:p></table:table-cell>" for text in others)
        return f"<table:table-row>{first}{cells}</table:table-row>"

    spanning = '<table:table-cell table:number-rows-spanned="2"><text:p>1</text:p></table:table-cell>'
    Path("a.ods").write_bytes(
        ods(
            row("", *rows[0]) + row(spanning, *rows[1][1:]) + row("<table:covered-table-cell/>", *rows[2][1:])
        )
    )
    assert [game["Round"] for game in tags("a.ods")] == ["1", "1"]


def test_a_note_names_a_filled_worksheet_without_a_game():
    result = run("validate", "unknown-sheet.xlsx")
    assert (result.exit_code, result.stderr) == (
        0,
        "note: unknown-sheet.xlsx: no game was found on the worksheet 'Two'\n",
    )


def test_an_analysis_can_be_saved_into_a_scoresheet_with_remarks():
    analysed = abandekit.analyse(next(abandekit.read("remarks.csv")), nodes=200_000).record
    assert any(ply.variations and "thought long" in ply.comment for ply in analysed.plies)
    for _ in range(2):
        assert run("analyse", "remarks.csv", "--nodes", 200_000, "-o", "remarks.csv").exit_code == 0
        rows = list(csv.reader(Path("remarks.csv").read_text(encoding="utf-8").splitlines()))
        assert rows[0] == ["No.", "White", "Black", "Remark"] and len(rows) == 28
        assert all(row[3].startswith("thought long") for row in rows[2:])
        assert list(abandekit.read("remarks.csv")) == [analysed] and not list(Path().glob("*.bak"))


def test_a_remark_stays_with_its_move_when_the_row_is_filled():
    Path("a.csv").write_text("No.,White,Black,Remark\n,,d4\n1,d5,,slow\n")
    abandekit.save(next(abandekit.read("a.csv")).play("e4").play("c3"))
    assert Path("a.csv").read_text() == "No.,White,Black,Remark\n,,d4\n1,d5 {slow},e4,\n2,c3\n"


@pytest.mark.parametrize(
    "note", ["draw offered", "White wins a stack", "1:05", "Black: in time trouble", "Board"]
)
def test_a_column_of_notes_is_read_as_comments(note):
    (record,) = abandekit.parse(f"No.;White;Black;Notes\n;;d4\n1;d5;e4;{note}\n2;c3;;0-1\n", "csv")
    assert (record.plies[2].comment, record.tags, record.problems) == (note, {"Result": "0-1"}, ())


def test_a_remark_with_a_comma_is_not_read_as_a_game():
    assert len(abandekit.parse("White,Black,Result\n# postponed, see mail\nA,B,1-0\n", "csv")) == 1


def test_first_moves_can_be_saved_into_a_blank_scoresheet():
    abandekit.scoresheet("a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    book.active["B6"] = "Player A"
    book.save("a.xlsx")
    abandekit.save(next(abandekit.read("a.xlsx")).play("d4").play("d5").play("e4"))
    cells = values("a.xlsx")
    assert [cells["Game 1", address] for address in ("B16", "C16", "B17", "C17")] == ["–", "d4", "d5", "e4"]


def test_a_list_whose_header_is_repeated_gets_a_column_under_each():
    Path("a.csv").write_text("White,Moves\nA,d4\nWhite,Moves\nB,c3\n")
    assert run("edit", "a.csv", "--set", "Site=Hall").exit_code == 0
    assert Path("a.csv").read_text() == "White,Moves,Site\nA,d4,Hall\nWhite,Moves,Site\nB,c3,Hall\n"

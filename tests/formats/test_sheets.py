import csv
from datetime import datetime, time, timedelta

import openpyxl
import pytest

import abandekit
from tests.support import RULEBOOK, codes, one, run, texts

CLEAN = '[White "Club B"] [Black "Club A"] [Result "0-1"] d4 1. d5 e4 2. c3'
MOVES = "d4 1. d5 e4 2. c3"


def saved(tmp_path, sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(tmp_path / "games.xlsx")
    return list(abandekit.read(tmp_path / "games.xlsx"))


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize(
    "text",
    [
        f"White,Black,Result,Moves\nClub B,Club A,0-1,{MOVES}",
        f"sep=,\nWinter Cup,,,\n,,,\n\nWEISS,schwarz, Ergebnis ,Züge,\n\nClub B , Club A,0–1,{MOVES},\n,,,\n",
        f'Mosse,Risultato,Nero,Bianco\n"{MOVES}",0-1,Club A,Club B',
        f"White,Black,Result,Moves\nRound one\nWhite,Black,Result,Moves\nClub B,Club A,,{MOVES} 0-1",
        "White,Black,Result,Moves\nClub B,Club A,Schwarz gewinnt,d4 d5 e4 c3",
        "White,Black,Result,Moves\n-,-,-,-\nClub B,Club A,0-1,d4,d5,e4,c3\nTotal,,,",
        "Scoresheet\nWhite,Club B\nBlack,Club A\nResult,0-1\nSite,\n\nNo.,White,Black\n,,d4\n1,d5,e4\n\n2,c3,\n3,,\n",
        ",Weiß:,Club B,,Schwarz:,Club A\n,Zug,Weiß,Schwarz\n,0,-,d4\n,1.,d5,e4\n,2.,c3,-\n,Ergebnis,0-1\n",
        "White: Club B\nBlack: Club A\nMove,Black,White\n1,d4,d5\n2,e4,c3\nBlack wins",
        "White,Club B\nBlack,Club A\nNo.,White,Black,No.,White,Black\n,,d4,2,c3,\n1,d5,e4,,0-1,",
        "White,Club B\nBlack,Club A\nWhite,Black\n,d4\n1. d5 e4,\n2. c3,0-1",
    ],
)
def test_layouts_give_the_clean_record(text, delimiter, tmp_path):
    record = one(text.replace(",", delimiter), "csv")
    assert (record, record.problems) == (one(CLEAN), ())
    assert one(text.replace(",", delimiter)) == record or (
        delimiter == "\t" and text.startswith((",", "White:"))
    )
    assert saved(tmp_path, {"One": list(csv.reader(text.splitlines()))}) == [one(CLEAN)]


@pytest.mark.parametrize(
    ("value", "score"),
    [
        (time(14, 13), "14:13"),
        (time(0, 14, 13), "14:13"),
        (time(0, 5), "0:5"),
        (timedelta(hours=31, minutes=30), "31:30"),
        *((text, "14:13") for text in ("14:13:00", "2:13 PM", "02:13:00 pm", "14-13")),
        ("08:07", "8:7"),
    ],
)
def test_a_score_that_became_a_time_is_recovered(value, score, tmp_path):
    (record,) = saved(
        tmp_path, {"Games": [["Score", "Round", "Date", "Moves"], [value, 2.0, datetime(2026, 12, 25), "d4"]]}
    )
    assert record.tags == {"Score": score, "Round": "2", "Date": "2026-12-25"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("Result", datetime(2026, 1, 2)),
        ("Score", datetime(2026, 12, 11)),
        ("Score", 0.59),
        ("White", "#REF!"),
        ("White", "=Z9"),
    ],
)
def test_a_cell_that_cannot_be_recovered_names_sheet_and_cell(name, value, tmp_path):
    (record,) = saved(tmp_path, {"Round 1": [[], [None, "Moves", name], [None, "d4", value]]})
    (problem,) = abandekit.validate(record).problems
    assert (problem.code, problem.location.sheet, problem.cell, problem.line) == (
        "bad-tag",
        "Round 1",
        "C3",
        None,
    )


@pytest.mark.parametrize(
    ("rows", "code", "cell"),
    [
        (",,d4\n1,d5,g1", "not-touching", "C3"),
        (",,d4\n1,,e4\n2,c3,b2", "syntax", "B3"),
        (",,d4\n1,d5,e4\n2,c33,b2", "syntax", "B4"),
        (",,d4\n1,d5,e4\n3,c3,b2", "move-number", "A4"),
        (',,d4\n1,"d5,e4\n2,c3,b2', "syntax", "A3"),
    ],
)
def test_problems_in_a_scoresheet_name_their_cell(rows, code, cell):
    problems = [
        p
        for record in abandekit.parse(f"No.,White,Black\n{rows}")
        for p in abandekit.validate(record).problems
    ]
    assert [(problem.code, problem.cell) for problem in problems] == [(code, cell)]


def test_one_game_on_each_worksheet_with_notes_beside_the_moves(tmp_path):
    game = [
        ["White", "Black"],
        ["Black", "Club A"],
        ["No.", "White", "Black", "Notes"],
        [None, None, "d4", "a {b}"],
    ]
    first, second, broken = saved(
        tmp_path, {"One": game, "Notes": [["Bring lamps"]], "Two": game, "Odd": [["d4", "d5"]]}
    )
    assert first == second == one('[White "Black"] [Black "Club A"] d4 {a \\{b\\}}')
    assert "no header row" in broken.problems[0].message


def test_written_cells_stay_text(tmp_path):
    tags = {"White": "=1+1", "Black": "@x", "Event": "'-2", "Result": "1-0", "Score": "14:13", "=Tag": "+1"}
    record = abandekit.Record(tags, one("d4").plies)
    for name in ("games.xlsx", "games.csv"):
        abandekit.write(record, tmp_path / name)
        assert list(abandekit.read(tmp_path / name)) == [record]
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "games.xlsx").active for cell in row]
    assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}
    rows = csv.reader((tmp_path / "games.csv").read_text().splitlines())
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row)


@pytest.mark.parametrize(
    ("text", "tags", "moves"),
    [
        (
            "Moves,2\nWhite,Club,B\nNo.,White,Black\n,,d4\n1,d5",
            {"Moves": "2", "White": "Club", "NoteC2": "B"},
            "d4 d5",
        ),
        ("Moves,White,Black\n,,d4\n1,d5", {}, "d4 d5"),
        ("No.,White,Black,Result\n,,d4\n1,d5,,1-0", {"Result": "1-0"}, "d4 d5"),
        ("Moves,White,Black\nd4 d5,Club B,Club A", {"White": "Club B", "Black": "Club A"}, "d4 d5"),
        ("White,Black,Moves\nA1,B2,d4 d5", {"White": "A1", "Black": "B2"}, "d4 d5"),
        (
            "Table,White,Result,Black\n1,B,1-0,A",
            {"Table": "1", "White": "B", "Result": "1-0", "Black": "A"},
            "",
        ),
    ],
)
def test_headers_that_fit_both_layouts(text, tags, moves):
    record = one(text, "csv")
    assert (record.tags, texts(record.moves), record.problems) == (tags, moves.split(), ())


def test_a_date_that_became_a_number_is_recovered():
    assert one("Date,Moves\n46381,d4").tags == {"Date": "2026-12-25"}


def test_losses_are_named(tmp_path):
    record = one('[Moves "52"] [Site ""] d4')
    assert abandekit.write(record, tmp_path / "game.csv") == [
        "the tag 'Moves', whose name cannot be a column heading",
        "empty tags, and white space around tags",
    ]


def test_the_blank_workbook_reads_back_once_filled_in(tmp_path):
    path = tmp_path / "sheet.xlsx"
    assert run("scoresheet", "--event", "=Cup", "-o", path).exit_code == 0
    workbook = openpyxl.load_workbook(path)
    rows = {row[0].value: row for row in workbook.active.iter_rows()}
    rows["Score"][1].value, rows["Result"][1].value, rows["White"][1].value = "14:13", "1-0", "Club B"
    for slot, move in enumerate(RULEBOOK, 1):
        workbook.active.cell(rows["No."][0].row + 1 + slot // 2, 2 + slot % 2, move)
    workbook.save(path)
    (record,) = abandekit.read(path)
    assert (texts(record.moves), record.tags["Event"], abandekit.validate(record).problems) == (
        RULEBOOK,
        "=Cup",
        [],
    )


@pytest.mark.parametrize("gap", ["", ",,\n", "Black begins,-,\n"])
def test_a_scoresheet_without_a_row_for_the_initiative_is_read_by_its_headings_with_a_warning(gap):
    record = one(f"#,White,Black\n{gap}1,d5,d4\n2,c3,e4\n")
    assert (record, codes(record)) == (one(MOVES), ["no-initiative"])


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("White,Black,Result\nA,B,1-0\nC;D;+/-", "A3"),
        ("White;Black;Moves\nA;B;d4\nC,D,d4 d5", "A3"),
        ("White,Black,Result,Moves\nA,B,,d4\nDoe, C;D;1-0;d4", "B3"),
        ("White,Black,Result\nA,B,1-0\n,,0-1", "C3"),
        ("We opened with c3\nWhite,Black,Result\nA,B,1-0", "A1"),
        ("White,Black,Result,d4 d5\nA,B,1-0", "D1"),
        ("C,D,1-0,d4 d5\nNo.,White,Black\n,,d4", "C1"),
        ("d4 d5\nNo.,White,Black\n,,d4", "A1"),
        ("Name,Name,Outcome\nA,B,1-0", "C2"),
        ("x,y\n" * 300 + "White,Black,Moves\nA,B,d4", "C302"),
    ],
)
def test_no_row_with_moves_or_a_result_is_skipped_silently(text, cell):
    problems = [problem for record in abandekit.parse(text, "csv") for problem in record.reading_errors]
    assert [(problem.code, problem.cell) for problem in problems] == [("syntax", cell)]


def test_a_second_header_may_have_another_order():
    records = abandekit.parse("Group A1\nWhite,Black,Result\nA1,B1,\nResult,Black,White\n-/-,C,D", "csv")
    assert [record.tags for record in records] == [
        {"White": "A1", "Black": "B1"},
        {"White": "D", "Black": "C", "Result": "0-0", "Termination": "forfeit"},
    ]


def test_time_columns_of_a_scoresheet_are_comments_on_their_moves():
    record = one("No.,White,Time,Black,Time\n,,,d4,0:03\n1,d5,14:13,e4,0:20", "csv")
    assert (record, record.problems) == (one("d4 {0:03} d5 {14:13} e4 {0:20}"), ())


@pytest.mark.parametrize("name", ["games.csv", "games.xlsx"])
def test_tags_that_cannot_have_a_cell_are_written_in_the_moves_cell(name, tmp_path):
    records = [abandekit.Record({f"Tag{number}": "x"}, one("d4").plies) for number in range(300)]
    records.append(abandekit.Record({"White": "a\x1b[2J\r\x00", "Black": "_x0041_"}))
    abandekit.write(records, tmp_path / name)
    assert list(abandekit.read(tmp_path / name)) == records
    text = abandekit.dumps(records, "csv")
    assert "\x1b" not in text and text.splitlines()[0].count(",") < 110


def test_rows_between_games_set_tags_or_are_totals():
    text = (
        "Round: 3\nWhite,Black,Result\nA,B,1-0\nRound,4\nB,A,1-0\nRunde 5\nA,B,0-1\nTotal,3 games,\nTotal,,2"
    )
    assert [record.tags["Round"] for record in abandekit.parse(text, "csv")] == ["3", "4", "5"]


def test_a_stray_quote_cannot_merge_games():
    assert codes(one('White,Black,Result\nA,"B,1-0\nC,D,0-1\nE,F",0-1', "csv")) == ["syntax"]


def test_words_below_a_scoresheet_are_a_warning():
    record = one("No.,White,Black\n,,d4\n1.0,d5,\n2,,\nChecked by the arbiter", "csv")
    assert (record, codes(record)) == (one("d4 d5"), ["ignored-text"])

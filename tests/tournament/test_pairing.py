"""Whole events, from the list of players to the final report. gacrux checks the pairings and the ranks."""

import csv
import json
import random
import shutil
import subprocess
import sys
from collections import Counter

import openpyxl
import pytest
from pypdf import PdfReader

import abandekit
from tests.events import enter_results, run_event
from tests.support import RECORDS, run, run_json


def checked(program, path, *flags):
    """Run one of gacrux's checkers on a TRF file. Return its status code, which is 0 if it agrees, and its output."""
    command = [sys.executable, "-m", f"gacrux.{program}", "-i", path, "-c", "-F", "JSON", *flags]
    answer = json.loads(subprocess.run(command, capture_output=True).stdout)
    return answer["status"]["code"], answer


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@pytest.fixture
def autumn(tmp_path):
    return shutil.copytree(RECORDS / "autumn-open", tmp_path / "open")


@pytest.mark.parametrize(
    ("system", "size", "rounds"),
    [
        ("swiss", 12, 4),
        ("round-robin", 5, None),
        pytest.param("swiss", 13, 5, marks=pytest.mark.slow),
        pytest.param("swiss", 17, 6, marks=pytest.mark.slow),
        pytest.param("swiss", 20, 5, marks=pytest.mark.slow),
        pytest.param("swiss", 25, 7, marks=pytest.mark.slow),
        pytest.param("round-robin", 8, None, marks=pytest.mark.slow),
        pytest.param("double-round-robin", 6, None, marks=pytest.mark.slow),
    ],
)
def test_gacrux_accepts_the_pairings_and_ranks(system, size, rounds, tmp_path):
    folder, trf = tmp_path / "event", tmp_path / "event.trf"
    run_event(folder, size, system, size, rounds)
    result = run("standings", folder, "-o", trf)
    assert (result.exit_code, result.stderr) == (0, "")
    assert trf.read_text() == run("standings", folder, "--format", "trf").stdout
    assert checked("pairingchecker", trf)[0] == 0
    code, answer = checked("tiebreakchecker", trf, "-s" if system == "swiss" else "-p")
    assert code == 0 and len(answer["tiebreakResult"]["competitors"]) == size
    before = files_in(folder)
    result = run("pair", folder)
    assert result.exit_code == 1 and "rounds have been played" in result.stderr
    assert files_in(folder) == before


def test_the_checker_notices_a_changed_pairing(autumn, tmp_path):
    abandekit.pair(autumn)
    first, second = list(abandekit.read(autumn / "round-2.csv"))[:2]
    abandekit.save([first.with_tags(White=second.tags["White"]), second.with_tags(White=first.tags["White"])])
    enter_results(autumn, random.Random(1), 2)
    run("standings", autumn, "-o", tmp_path / "event.trf")
    assert checked("pairingchecker", tmp_path / "event.trf")[0] == 1


def test_black_gets_the_seat_that_chess_gives_to_white(tmp_path):
    abandekit.event(tmp_path, players=["A", "B", "C", "D", "E"])
    games = [{"table": 1, "white": "C", "black": "A"}, {"table": 2, "white": "B", "black": "D"}]
    assert run_json("pair", tmp_path, "--dry-run") == (0, {"round": 1, "games": games, "byes": ["E"]})
    abandekit.event(tmp_path, system="Round Robin")
    games = [{"table": 1, "white": "E", "black": "B"}, {"table": 2, "white": "D", "black": "C"}]
    assert run_json("pair", tmp_path, "--dry-run") == (0, {"round": 1, "games": games, "byes": ["A"]})
    assert list(files_in(tmp_path)) == ["event.yaml"]


def test_a_double_round_robin_has_each_pair_with_both_colours(tmp_path):
    run_event(tmp_path, 1, "double-round-robin", 5)
    records = [
        record for record in abandekit.read(sorted(tmp_path.glob("round-*"))) if record.tags["Black"] != "BYE"
    ]
    assert list(Counter((game.tags["White"], game.tags["Black"]) for game in records).values()) == [1] * 20


def test_a_pairing_is_to_be_played_until_any_file_has_its_result(autumn):
    before = run_json("standings", autumn)[1]["standings"]
    games = abandekit.pair(autumn).as_dict()["games"]
    status, table = run_json("standings", autumn)
    assert (status, table["standings"], table["left_out"], table["warnings"]) == (0, before, [], [])
    assert table["to_be_played"] == [{"round": 2} | game for game in games]
    first, second, third = games
    (autumn / "typed.csv").write_text(
        f"Runde;Weiß;Schwarz;Ergebnis\n2;{first['white'].upper()};{first['black']};1-0\n"
        f"2;{second['black']};{second['white']};0-1\n",
        encoding="utf-8",
    )
    table = run_json("standings", autumn)[1]
    assert table["to_be_played"] == [{"round": 2} | third] and table["left_out"] == []
    (warning,) = table["warnings"]
    assert "the other way round" in warning and len(table["standings"]) == 7
    before, result = files_in(autumn), run("pair", autumn)
    assert result.exit_code == 1 and files_in(autumn) == before
    assert (
        f"table 3 of round 2 has no result: {autumn / 'round-2.csv'}, game 3 ({third['white']} vs"
        in result.stderr
    )


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "Autumn Open,1,2,Player C,Player E,1/2-1/2,13:13,,\n",
            "",
            "Player C and Player E have no record in round 1",
        ),
        ("Player C,", "Playr C,", "'Playr C' is not on the list of players; the nearest is 'Player C'"),
        ("13:13", "14:13", "does not count: the record says 1/2-1/2"),
    ],
)
def test_a_missing_or_wrong_record_stops_the_next_round(autumn, old, new, cause):
    file = autumn / "round-1.csv"
    file.write_text(file.read_text().replace(old, new))
    result = run("pair", autumn)
    assert result.exit_code == 1 and cause in result.stderr


def test_no_legal_pairing_writes_nothing(tmp_path):
    abandekit.event(tmp_path, players=["A", "B"], system="swiss", rounds=3)
    abandekit.save(next(abandekit.read(abandekit.pair(tmp_path).file)).with_tags(Result="1-0"))
    before, result = files_in(tmp_path), run("pair", tmp_path, "-o", tmp_path / "list.html")
    assert result.exit_code == 1 and "no legal pairing for round 2" in result.stderr
    assert files_in(tmp_path) == before


def test_the_printouts_of_a_round(autumn, tmp_path):
    assert run("pair", autumn, "-o", tmp_path / "list.txt").exit_code == 2
    games = abandekit.pair(autumn, wall_list=tmp_path / "list.pdf").as_dict()["games"]
    assert "By table" in pdf_text(tmp_path / "list.pdf")
    assert f"{games[0]['black']} 1 Black {games[0]['white']}" in pdf_text(tmp_path / "list.pdf")
    assert run("pair", autumn, "--round", 2, "-o", tmp_path / "list.html").exit_code == 0
    assert "By name" in (tmp_path / "list.html").read_text(encoding="utf-8")
    assert run("scoresheet", autumn, "--round", 2, "-o", tmp_path / "sheets.pdf").exit_code == 0
    for game, page in zip(games, PdfReader(tmp_path / "sheets.pdf").pages, strict=True):
        assert all(text in page.extract_text() for text in (game["white"], game["black"], "Autumn Open"))
    assert (
        "the event's rounds are 1 to 2"
        in run("scoresheet", autumn, "--round", 3, "-o", tmp_path / "x.pdf").stderr
    )


def test_a_rounds_workbook_reads_back_and_is_never_overwritten(autumn):
    abandekit.pair(autumn)
    abandekit.scoresheet(autumn / "sheets.xlsx", folder=autumn)
    workbook = openpyxl.load_workbook(autumn / "sheets.xlsx")
    next(row for row in workbook["Table 2"].rows if row[0].value == "Result")[1].value = "0-1"
    workbook.save(autumn / "sheets.xlsx")
    table = run_json("standings", autumn)[1]
    assert ([game["table"] for game in table["to_be_played"]], table["warnings"]) == ([1, 3], [])
    for command in ("scoresheet", "standings"):
        assert "contains games of the event" in run(command, autumn, "-o", autumn / "sheets.xlsx").stderr


def test_reports_in_the_events_folder_are_not_read_as_games(tmp_path):
    names = ['=Müller, "J" <b>', "#set 李明", *(f"Player {number}" for number in range(10))]
    run_event(tmp_path, 3, "swiss", 12, 4, names)
    table = abandekit.standings(abandekit.read(tmp_path))
    for extension in ("pdf", "xlsx", "csv", "trf", "html"):
        assert run("standings", tmp_path, "-o", tmp_path / f"report.{extension}").exit_code == 0
    assert abandekit.standings(abandekit.read(tmp_path)).as_dict() == table.as_dict()
    text = pdf_text(tmp_path / "report.pdf")
    assert all(part in text for part in ("Final standings", "Best of each category", "Crosstable", names[0]))
    workbook = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert workbook.sheetnames == ["Standings", "Best of each category", "Crosstable"]
    rows = list(workbook["Standings"].iter_rows(min_row=2, max_row=13))
    assert [(row[0].value, row[1].value, row[1].data_type) for row in rows] == [
        (row.rank, row.player, "s") for row in table.rows
    ]
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["player"].lstrip("'") for row in rows] == [row.player for row in table.rows]
    assert next(row for row in rows if row["category"] == "Junior")["best of"] == "Junior" and "R4" in rows[0]
    assert (tmp_path / "report.trf").read_bytes().isascii()
    assert checked("pairingchecker", tmp_path / "report.trf")[0] == 0


def test_trf_refuses_matches_and_games_without_a_round():
    match = "Round,White,Black,Result\n1.1,A,B,1-0\n1.2,B,A,1-0\n"
    assert "has several games in round 1" in run("standings", "-", "--format", "trf", stdin=match).stderr
    assert (
        "has no round" in run("standings", "-", "--format", "trf", stdin="White,Black,Result\nA,B,1-0").stderr
    )


def test_results_that_cannot_be_read_stop_the_pairing(autumn):
    file = autumn / "round-1.csv"
    file.write_text(file.read_text().replace("White,Black", "Spieler 1,Spieler 2"))
    assert run("pair", autumn).exit_code == 1


def test_a_report_does_not_replace_the_entry_list(autumn):
    assert "is an entry list" in run("standings", autumn, "-o", autumn / "entries.csv").stderr
    assert [run("standings", autumn, "-o", autumn / "report.csv").exit_code for _ in range(2)] == [0, 0]


def test_a_changed_pairing_is_checked_when_it_is_shown_again(autumn):
    first, second, *_ = abandekit.read(abandekit.pair(autumn).file)
    abandekit.save(first.with_tags(White=second.tags["White"].lower()))
    assert "is paired twice in round 2" in run("pair", autumn, "--round", 2).stderr
    run("edit", autumn, "--rename", f"{second.tags['White']}=New Name")
    assert len(run_json("standings", autumn)[1]["standings"]) == 7

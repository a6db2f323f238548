"""Repair reports `found` only when it is sure, and also considers that the written score or result may be wrong."""

import re
import shutil

import pytest

import abandekit
from abandekit import suggest_repairs
from tests.benchmarks.repair import SHEETS, trial
from tests.slips import sheet
from tests.support import DATA, RULEBOOK, one, run, run_json, texts


@pytest.fixture(autouse=True)
def faulty_records(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA / "faults" / "records", tmp_path / "faults"))


def test_every_move_that_fits_a_gap_is_listed_and_none_is_recommended():
    (game,) = run_json("repair", "row-skipped.txt")[1]["games"]
    fitting = sorted(candidate["moves"][21] for candidate in game["candidates"])
    assert (game["status"], fitting) == ("ambiguous", ["d4", "d5", "d6", "e2", "e5", "f1", "f5", "g1", "g3"])
    assert sum(candidate["weight"] for candidate in game["candidates"]) < 1
    text = run("repair", "row-skipped.txt").stdout
    assert f"White's 11th move is missing; any of {', '.join(fitting)} fits." in text
    assert "--apply 1" not in text and "probably" not in text
    assert run("repair", "row-skipped.txt", "--apply", 1, "-o", "row-skipped.txt").exit_code == 0
    assert abandekit.validate(next(abandekit.read("row-skipped.txt"))).problems == []


def test_a_mistyped_score_is_a_candidate_that_can_be_applied():
    assert "illegal" not in run("validate", "score-mistyped.agn").stdout
    (game,) = run_json("repair", "score-mistyped.agn")[1]["games"]
    first = game["candidates"][0]
    assert game["status"] == "ambiguous"
    assert (first["moves"], first["edits"], first["tags"]) == (RULEBOOK, [], {"Score": "14:13"})
    assert run("repair", "score-mistyped.agn", "--apply", 1, "-o", "score-mistyped.agn").exit_code == 0
    (corrected,) = abandekit.read("score-mistyped.agn")
    assert (corrected.tags["Score"], texts(corrected.moves)) == ("14:13", RULEBOOK)
    assert corrected.plies[-1].comment == "repaired: the score was written as 15:13"


@pytest.mark.parametrize(
    ("head", "tail", "tags"),
    [
        ("", "1-0 13:14", {"Score": "14:13"}),
        ("", "0-1 13:14", {"Score": "14:13", "Result": "1-0"}),
        ("", "0-1 14:13", {"Result": "1-0"}),
        ("", "0-1", {"Result": "1-0"}),
        ('[Result "1-0"]', "0-1", {"Result": "1-0"}),
        ('[Score "14:12"]', "1-0 14:13", {"Score": "14:13"}),
    ],
)
def test_each_kind_of_wrong_claim_is_corrected(head, tail, tags):
    best = suggest_repairs(one(f"{head} {' '.join(RULEBOOK)} {tail}"))[0]
    assert (best.edits, best.tags) == ([], tags) and abandekit.validate(best.record).problems == []


def test_a_note_points_out_a_score_with_black_first():
    assert "Black's points first" in suggest_repairs(one(" ".join(RULEBOOK) + " 1-0 13:14")).notes[-1]


def test_a_slip_and_a_wrong_score_are_corrected_together():
    moves = [*RULEBOOK[:13], "d4-d5", *RULEBOOK[14:]]
    repairs = suggest_repairs(sheet(moves, {"Result": "1-0", "Score": "14:12"}))
    assert repairs.status == "ambiguous"
    assert (RULEBOOK, {"Score": "14:13"}) in [(texts(entry.moves), entry.tags) for entry in repairs[:3]]


@pytest.mark.parametrize(
    ("kind", "seed"),
    [
        ("The last plies unwritten", 1_300_004),
        ("A row left out, and the numbers closed up", 500_037),
        ("Two rows exchanged", 1_100_013),
        ("Two rows exchanged", 2_100_009),
    ],
)
def test_a_sheet_with_slips_that_are_not_tried_is_not_called_found(kind, seed):
    assert not trial(SHEETS[kind], seed).is_found


def test_two_sheets_in_one_folder_are_compared():
    status, report = run_json("repair", "two-sheets")
    assert status == 1
    assert [(game["status"], game["differences"]) for game in report["games"]] == [
        ("ambiguous", [{"ply": 22, "this": "d4", "other": "f1"}]),
        ("ambiguous", [{"ply": 22, "this": "f1", "other": "d4"}]),
    ]
    assert "differ at ply 22" in run("standings", "two-sheets").stderr
    command = re.search(r"abandekit (repair .*)", run("repair", "two-sheets").stdout)[1]
    assert run(*command.replace("--apply K", "--apply 1").split()).exit_code == 0
    assert run("repair", "two-sheets").stdout == "2 games: nothing to repair\n"


def test_different_games_of_two_players_are_not_taken_for_two_sheets():
    tags = {"White": "A", "Black": "B", "Round": "1"}
    game, later, other = (
        sheet(RULEBOOK, tags),
        sheet(RULEBOOK, tags | {"Round": "2"}),
        sheet(["a1", "a2"], tags),
    )
    assert abandekit.match_sheets([game, later, other, sheet([], tags)]) == [None] * 4
    swapped = sheet(RULEBOOK[:30], {"White": "b", "Black": "a"})
    assert abandekit.match_sheets([game, other, swapped]) == [swapped, None, game]


def test_a_repaired_copy_does_not_confirm_the_repair():
    gap = sheet([*RULEBOOK[:21], "?", *RULEBOOK[22:]], {"Result": "1-0", "Score": "14:13"})
    guess = suggest_repairs(gap)[-1].record
    assert suggest_repairs(gap, guess).status == "ambiguous" and not suggest_repairs(guess, gap)


def test_two_sheets_that_name_different_winners_are_not_settled():
    for name, result in (("a.agn", "1-0"), ("b.agn", "0-1")):
        abandekit.write(sheet(RULEBOOK[:20], {"Result": result, "Termination": "resignation"}), name)
    status, report = run_json("repair", "a.agn", "--against", "b.agn")
    assert (status, report["games"][0]["status"]) == (1, "not-in-moves")


@pytest.mark.parametrize(
    "tags", [{"Result": "-/+"}, {"Result": "0-0"}, {"Result": "0-1", "Termination": "time"}]
)
def test_a_result_that_was_decided_off_the_board_is_not_overturned(tags):
    repairs = suggest_repairs(sheet(RULEBOOK, tags))
    assert (repairs.status, repairs) == ("not-in-moves", []) and "Ruling" in repairs.notes[-1]


def test_a_sheet_that_stops_is_completed_from_the_other():
    claims = {"Result": "1-0", "Score": "14:13"}
    whole, part = sheet(RULEBOOK, claims), sheet(RULEBOOK[:33], claims)
    repairs = suggest_repairs(part, whole)
    assert (repairs.status, texts(repairs[0].moves), len(repairs.differences)) == ("found", RULEBOOK, 1)
    assert "The last 19 plies" in repairs[0].explanation and suggest_repairs(whole, part).status == "valid"
    assert suggest_repairs(sheet(RULEBOOK[:50], claims), whole).status == "valid"


def test_a_short_return_game_is_not_taken_for_a_second_sheet():
    games = [sheet(RULEBOOK, {"White": "A", "Black": "B", "Round": "1"})]
    games.append(sheet([*RULEBOOK[:4], "c4", "e3"], {"White": "B", "Black": "A", "Round": "1"}))
    assert abandekit.match_sheets(games) == [None, None]

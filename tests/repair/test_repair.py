"""Repair finds, explains and corrects each kind of slip, on one scoresheet or with the help of a second."""

import random
from pathlib import Path

import pytest

import abandekit
from abandekit import suggest_repairs
from abandekit.repair import search
from abandekit.repair.candidates import MOST_CANDIDATES
from tests import slips
from tests.players import VARIANTS, played_record
from tests.slips import sheet
from tests.support import RULEBOOK, one, run, run_json, texts

CLAIMS = {"Result": "1-0", "Score": "14:13"}


def edited(*changes, moves=RULEBOOK):
    """Return the moves with changes. A change is a ply's number, the count of plies to remove, and moves to insert."""
    moves = list(moves)
    for ply, removed, *added in sorted(changes, reverse=True):
        moves[ply - 1 : ply - 1 + removed] = added
    return moves


@pytest.mark.parametrize(
    ("changes", "edits", "words"),
    [
        (
            [(18, 1, "c5")],
            [(18, "c5", "c6")],
            "White's 9. c5 was probably c6: then all 52 plies are legal and the score is 14:13",
        ),
        ([(18, 1, "cb")], [(18, "cb", "c6")], "cb was probably c6"),
        ([(14, 1, "d4-d5")], [(14, "d4-d5", "d5-d4")], "d4-d5 was probably d5-d4"),
        ([(25, 1, "c6")], [(25, "c6", "c5-c6")], "Black's 12... c6 was probably c5-c6"),
        ([(26, 2, "b5-b4", "c5")], [(26, "b5-b4", "c5"), (27, "c5", "b5-b4")], "were probably swapped"),
        ([(24, 1)], [(24, None, "b3")], "White's 12. b3 was probably left out"),
        ([(10, 0, "d3")], [(10, "d3", None)], "written by mistake"),
        ([(10, 0, "b4", "d3")], [(10, "b4", None), (11, "d3", None)], "written by mistake"),
        ([(24, 1, "?")], [(24, "?", "b3")], "? was probably b3"),
        ([(14, 1, "d4-d5"), (24, 1)], [(14, "d4-d5", "d5-d4"), (24, None, "b3")], ", and "),
        (
            [(8, 1), (39, 1, "d3")],
            [(8, None, "b4"), (38, "d3", "c2-d3")],
            "Black's 19... d3 may have been c2-d3",
        ),
        (
            [(2, 1, "?"), (24, 1, "?"), (39, 1, "?")],
            [(2, "?", "d5"), (24, "?", "b3"), (39, "?", "c2-d3")],
            "?",
        ),
    ],
)
def test_each_kind_of_slip_is_found_explained_and_applied(changes, edits, words):
    record = sheet(edited(*changes), CLAIMS)
    best = suggest_repairs(record)[0]
    assert (texts(best.moves), best.edits) == (RULEBOOK, edits)
    assert words in best.explanation
    corrected = one(abandekit.dumps(best.record))
    assert (texts(corrected.moves), abandekit.validate(corrected).problems) == (RULEBOOK, [])
    comments = " ".join(ply.comment for ply in corrected.plies)
    assert all((was or "left out") in comments for _, was, _ in edits)


def test_columns_swapped_for_the_rest_of_the_sheet():
    moves = RULEBOOK[:21] + [RULEBOOK[index + (1 if index % 2 else -1)] for index in range(21, 51)] + ["pass"]
    assert texts(suggest_repairs(sheet(moves, CLAIMS))[0].moves) == RULEBOOK


@pytest.mark.parametrize(
    "kind", [slips.wrong_character, slips.left_out, slips.doubled, slips.swapped_columns]
)
@pytest.mark.parametrize(("game", "board"), VARIANTS)
def test_on_every_board_each_candidate_is_a_valid_game(game, board, kind):
    true = played_record(11, game, board)
    written = (sheet(kind(random.Random(seed), texts(true.moves)), true.tags) for seed in range(99))
    record = next(record for record in written if not abandekit.validate(record).valid)
    found = suggest_repairs(record)
    assert found
    assert all(abandekit.validate(candidate.record).valid for candidate in found)
    # Only in Abeo can so many moves fit one slip that the true game is missing from the list of candidates.
    is_cut_short = (
        any("less likely corrections" in note for note in found.notes) and len(found) == MOST_CANDIDATES
    )
    if true.moves not in [candidate.moves for candidate in found]:
        assert (game, found.status, is_cut_short) == ("Abeo", "ambiguous", True)
        assert {len(candidate.edits) for candidate in found} == {1}


@pytest.mark.parametrize("tags", [{}, {"Result": "0-1", "Termination": "resignation"}])
def test_unfinished_and_resigned_games(tags):
    record = sheet(edited((14, 1, "d4-d5"), moves=RULEBOOK[:30]), tags)
    assert texts(suggest_repairs(record)[0].moves) == RULEBOOK[:30]


def test_it_says_when_candidates_cannot_be_told_apart():
    found = suggest_repairs(one("d4 d5 ?"))
    assert found.status == "ambiguous" and "Black's 1st move cannot be read; any of c3, c4," in found.notes[0]


def test_it_says_when_it_gave_up(monkeypatch):
    monkeypatch.setattr(search, "MOST_STEPS", 3000)
    found = suggest_repairs(sheet(edited((30, 1, "g1"), (36, 1), (44, 1, "g1")), CLAIMS))
    assert (found.status, found) == ("gave-up", [])


@pytest.mark.parametrize(
    ("text", "status", "words"),
    [
        ("d4 d5", "valid", ""),
        ("d4 (z9) d5", "not-in-moves", "main line is legal"),
        ('[Board "round"] d4', "not-in-moves", "by hand"),
    ],
)
def test_a_problem_outside_the_main_line_gets_no_candidate(text, status, words):
    found = suggest_repairs(one(text))
    assert (found.status, found) == (status, []) and words in " ".join(found.notes)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ([(18, 1, "c5"), (30, 1), (44, 1, "?")], [(5, 1, "b7"), (26, 2, "b5-b4", "c5"), (40, 0, "c2-d3")]),
        ([], [(24, 1)]),
        ([(24, 1, "?")], [(24, 1, "?")]),
        ([(41, 12)], [(3, 1, "g1")]),
    ],
)
def test_two_sheets_with_different_slips_give_the_true_game(ours, theirs):
    record = sheet(edited(*ours), CLAIMS)
    best = suggest_repairs(record, sheet(edited(*theirs), CLAIMS))[0]
    assert texts(best.moves) == texts(best.record.moves) == RULEBOOK


def test_a_slip_that_only_the_other_sheet_shows(workspace):
    Path("a.agn").write_text("d4 d5 e4 c3 c4")
    Path("b.agn").write_text("d4 d5 c4 c3 e4")
    status, report = run_json("repair", "a.agn", "--against", "b.agn")
    (game,) = report["games"]
    assert game["differences"] == [
        {"ply": 3, "this": "e4", "other": "c4"},
        {"ply": 5, "this": "c4", "other": "e4"},
    ]
    assert (status, len(game["candidates"])) == (1, 2)
    assert run("repair", "a.agn", "--against", "a.agn").exit_code == 0


def test_nothing_changes_without_apply_and_apply_keeps_the_other_games(workspace):
    path = Path("records/winter-cup/round2.agn")
    before, records = path.read_bytes(), list(abandekit.read(path))
    status, report = run_json("repair", path)
    assert [game["status"] for game in report["games"]] == ["valid", "ambiguous", "valid"]
    assert run("repair", path, "--game", 2, "--apply", 9, "-o", path).exit_code == 2
    assert (status, path.read_bytes()) == (1, before)
    assert run("repair", path, "--game", 2, "--apply", 1, "-o", path).exit_code == 0
    first, second, third = abandekit.read(path)
    assert [first, third] == records[::2] and second.plies[10].comment == "repaired: written as b3"


def test_many_sheets_are_matched_by_players_then_round_then_order(workspace):
    def sheets(*games):
        return "".join(
            f'[White "{white}"] [Black "B"] [Round "{round}"] d4 d5 {move} *\n'
            for white, round, move in games
        )

    Path("a.agn").write_text(sheets(("A", 1, "g1"), ("A", 2, "g1"), ("C", 3, "g1"), ("D", 4, "g1")))
    Path("b.agn").write_text(sheets(("c", 9, "c3"), ("A", 2, "c4"), ("A", 1, "e4")))
    _, report = run_json("repair", "a.agn", "--against", "b.agn")
    assert [[entry["other"] for entry in game["differences"]] for game in report["games"]] == [
        ["e4"],
        ["c4"],
        ["c3"],
        [],
    ]
    assert "no scoresheet that clearly belongs" in report["games"][3]["notes"][-1]
    unnamed = abandekit.parse("d4 * c3 *")
    assert abandekit.match_sheets(unnamed, unnamed[::-1]) == unnamed[::-1]


def test_swapped_moves_keep_their_notes():
    record = sheet(edited((26, 2, "b5-b4", "c5")), CLAIMS).with_comment(26, "takes")
    assert suggest_repairs(record)[0].record.plies[26].comment == "takes repaired: written as c5"


@pytest.mark.parametrize("plies", [20, 40, 46, 48, 49])
def test_no_moves_are_invented_for_a_sheet_that_stops(plies):
    found = suggest_repairs(sheet(RULEBOOK[:plies], CLAIMS))
    assert (found, found.status) == ([], "not-in-moves") and f"stops after {plies} plies" in found.notes[0]


@pytest.mark.parametrize(
    ("moves", "tags", "suggested", "setting"),
    [
        (RULEBOOK[:20], CLAIMS, ("Termination", "unrecorded"), "Termination=unrecorded"),
        (RULEBOOK, {"Result": "0-1", "Termination": "time"}, ("Ruling", None), "Ruling=REASON"),
    ],
)
def test_only_the_command_turns_a_suggested_tag_into_a_command_line(
    moves, tags, suggested, setting, workspace
):
    abandekit.write(record := sheet(moves, tags), "a.agn")
    repairs = suggest_repairs(record)
    assert repairs.suggested_tag == suggested and "abandekit" not in " ".join(repairs.notes)
    assert f"abandekit edit a.agn --game 1 --set {setting}\n" in run("repair", "a.agn").stdout
    assert run("edit", "a.agn", "--game", 1, "--set", setting).exit_code == 0
    assert run("repair", "a.agn").exit_code == 0


def test_apply_needs_exactly_one_faulty_game(workspace):
    Path("a.agn").write_text("d4 d5 g1 *\n\nd4 *\n\nc3 c4 g1 *")
    assert (
        "2 games need repair; choose one of them with --game" in run("repair", "a.agn", "--apply", 1).stderr
    )
    assert "nothing to repair" in run("repair", "a.agn", "--game", 2, "--apply", 1).stderr


@pytest.mark.parametrize("plies", [50, 51])
def test_missing_closing_passes_are_added_only_if_no_score_is_written(plies):
    assert suggest_repairs(sheet(RULEBOOK[:plies], CLAIMS)).status == "valid"
    assert suggest_repairs(sheet(RULEBOOK[:51], {"Result": "1-0"}))[0].edits == [(52, None, "pass")]


@pytest.mark.parametrize("change", [(18, 1, "c5"), (24, 1), (50, 1, "?")])
def test_a_slip_is_found_on_a_sheet_without_closing_passes(change):
    best = suggest_repairs(sheet(edited(change, moves=RULEBOOK[:50]), CLAIMS))[0]
    assert texts(best.moves) == RULEBOOK[:50] and not abandekit.validate(best.record).problems


def test_a_ruling_is_left_alone_and_the_score_of_an_unrecorded_ending_is_not_checked():
    moves = edited((14, 1, "d4-d5"), moves=RULEBOOK[:30])
    assert suggest_repairs(sheet(moves, CLAIMS | {"Ruling": "stands"})).status == "valid"
    assert (
        texts(suggest_repairs(sheet(moves, CLAIMS | {"Termination": "unrecorded"}))[0].moves) == RULEBOOK[:30]
    )


@pytest.mark.parametrize("change", [(18, 1, "c5"), (18, 0, "f2"), (17, 2, "c6", "f2")])
def test_a_comment_after_a_variation_is_carried_along(change):
    moves = edited(change)
    moves[17] += " (a1) {And so}"
    best = suggest_repairs(one(" ".join(moves) + " White wins 14:13"))[0]
    assert "And so" in abandekit.dumps(best.record).partition("a1)")[2]

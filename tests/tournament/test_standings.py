"""The standings: tie-breaks, the records that are left out, groups, and warnings."""

import json
import random
import subprocess
import sys
from dataclasses import astuple

import pytest

from abandekit import AbandekitError, Record, parse, read, standings
from abandekit.formats.plan import Entrant, Plan
from abandekit.support.names import similar_name_pairs
from abandekit.tournament.second_sheets import find_second_sheets
from abandekit.tournament.state import state_of
from tests.events import round_robin
from tests.support import DATA, RULEBOOK, run, run_json

FIDE_NAMES = {"buchholz": "BH", "buchholz-cut1": "BH/C1", "sonneborn-berger": "SB", "wins": "WIN"}


def game(round, white, black, result, termination="adjudication", **tags):
    names = {"White": white} | ({"Black": black} if black else {})
    return Record({"Round": str(round), "Result": result, "Termination": termination} | names | tags)


def pairings(rng, players, system):
    if system == "round-robin":
        seats = [*players, None][: (len(players) + 1) // 2 * 2]
        for _ in seats[1:]:
            yield [(a, b) for a, b in zip(seats[: len(seats) // 2], seats[::-1], strict=False) if a and b]
            seats.insert(1, seats.pop())
        return
    leaves_after = {player: rng.choice([2, 3, 5, 5, 5, 5]) for player in players}
    for round in range(5):
        present = [
            player for player in players if not round or (round < leaves_after[player] and rng.random() < 0.9)
        ]
        rng.shuffle(present)
        alone = len(present) % 2 + 2 * (len(present) > 5 and rng.random() < 0.4)
        yield [(player, None) for player in present[:alone]] + list(
            zip(present[alone::2], present[alone + 1 :: 2], strict=True)
        )


def simulated(seed, system):
    """Return a random event with forfeits, byes and withdrawals, both as records and as a TRF."""
    rng = random.Random(seed)
    players = range(1, rng.randint(7, 12))
    records, rows, points = [], dict.fromkeys(players, ""), dict.fromkeys(players, 0)
    for round, pairs in enumerate(pairings(rng, list(players), system), 1):
        cells = {}
        for white, black in pairs:
            if black:
                played = [("1-0", "10"), ("0-1", "01"), ("1/2-1/2", "==")]
                result, marks = rng.choice([*played * 4, ("1-0", "+-"), ("0-1", "-+"), ("0-0", "--")])
                kind = "forfeit" if "-" in marks else "adjudication"
                cells |= {white: f"{black:4} w {marks[0]}", black: f"{white:4} b {marks[1]}"}
            else:
                result, mark = rng.choice([("1-0", "U"), ("1/2-1/2", "H"), ("0-0", "Z")])
                kind, cells[white] = "bye", f"0000 - {mark}"
            records.append(game(round, str(white), black and str(black), result, kind))
        for player in players:
            cell = cells.get(player, "0000 - Z")
            rows[player] += f"  {cell}"
            points[player] += (cell[-1] in "1+U") + (cell[-1] in "=H") / 2
    lines = [
        f"001 {n:4}      {f'Program {n}':33} 2000{'':28}{points[n]:4.1f} {n:4}{rows[n]}" for n in players
    ]
    return records, "\n".join(["012 Test", "042 2026/12/25", *lines, f"XXR {round}", ""])


@pytest.mark.parametrize("system", ["swiss", "round-robin"])
@pytest.mark.parametrize("seed", range(10))
def test_tiebreaks_and_ranks_agree_with_gacrux(system, seed, tmp_path):
    records, report = simulated(seed, system)
    (tmp_path / "event.trf").write_text(report)
    flags = ["-s" if system == "swiss" else "-p", "-t", "PTS", "DE", *FIDE_NAMES.values()]
    command = [
        sys.executable,
        "-m",
        "gacrux.tiebreakchecker",
        "-i",
        tmp_path / "event.trf",
        "-F",
        "JSON",
        *flags,
    ]
    answer = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    theirs = {}
    for player in answer["tiebreakResult"]["competitors"]:
        points, _, *values = map(float, player["tiebreakScore"])
        theirs[str(player["cid"])] = [player["rank"], points, *values]
    table = standings(records, tiebreaks=["direct", *FIDE_NAMES])
    assert table.system == system
    ours = {
        row.player: [row.rank, row.points, *(row.tiebreaks[name] for name in FIDE_NAMES)]
        for row in table.rows
    }
    assert ours == theirs


def test_tallies_shared_ranks_and_the_crosstable():
    records = [game(1, "A", "B", "1/2-1/2"), game(2, "C", "A", "0-1", "forfeit"), game(3, "B", "C", "1-0")]
    table = standings(records)
    assert [astuple(row)[:6] for row in table.rows] == [
        (1, "A", 1.5, 1, 1, 0),
        (1, "B", 1.5, 1, 1, 0),
        (3, "C", 0, 0, 0, 2),
    ]
    assert "  1  A       x  ½  +\n  2  B       ½  x  1\n  3  C       -  0  x\n" in str(table)


def test_score_difference_comes_from_the_board():
    text = '[White "A"] [Black "B"] [Termination "time"] d4 d5 e4 d5-d4 0-1'
    _, report = run_json("standings", "-", "--tiebreaks", "score-difference", stdin=text)
    assert [(row["player"], row["tiebreaks"]) for row in report["standings"]] == [
        ("B", {"score-difference": -1}),
        ("A", {"score-difference": 1}),
    ]


def test_each_record_that_is_left_out_has_a_reason_and_advice():
    records = [
        *[game(1, "A", "B", "1-0")] * 2,
        game(1, "C", "D", "1-0"),
        game(1, "C", "D", "0-1"),
        game(2, "A", "C", "*"),
        game(2, "B", "D", "1-0", Score="1:5", termination="normal"),
        game(3, "A", None, "1-0"),
    ]
    left_out = standings(records).left_out
    assert [entry.reason for entry in left_out] == [
        "doubled",
        "doubled",
        "doubled",
        "unfinished",
        "invalid",
        "unnamed",
    ]
    assert all(
        "To make it count" in entry.message and "abandekit edit" in entry.message for entry in left_out
    )


def test_two_different_games_of_one_pairing_both_count():
    head = '[Round "1"] [White "A"] [Black "B"] [Termination "time"]'
    event = standings(parse(f"{head} d4 d5 e4 1-0 {head} d4 d5 c4 1-0 {head} a1 a2 b1 0-1"))
    assert [(entry.record.origin.index, entry.reason) for entry in event.left_out] == [(2, "doubled")]
    assert "A plays twice in round 1" in event.warnings


def test_warnings_about_titles_spellings_and_two_games_in_a_round():
    records = [
        game(1, "Club Peña", "Club A", "1-0", Event="Cup"),
        game(1, "Club A", "Club B", "1-0", Event="League"),
        game(2, "club pena", "Club B", "1-0"),
    ]
    assert standings(records).warnings == [
        "the games come from 2 different events: Cup and League",
        "'Club Peña' and 'club pena' may be one player spelled two ways",
        "Club A plays twice in round 1",
    ]


def test_a_warning_about_a_spelling_comes_with_renamings():
    records = [game(1, "Club Peña", "Bob", "1-0"), game(2, "club pena", "Bob", "1-0")]
    guess = state_of(records, Plan(system="swiss")).guess
    assert [guess.name_changes[warning] for warning in guess.warnings] == [
        [("club pena", "Club Peña"), ("Club Peña", "club pena")]
    ]
    guess = state_of(records, Plan(system="swiss", players=(Entrant("Club Peña"), Entrant("Bob")))).guess
    assert [guess.name_changes[warning] for warning in guess.warnings] == [[("club pena", "Club Peña")]]


def test_possible_second_sheets_come_in_order_of_likelihood():
    games = [(1, "A", "B"), (1, "C", "D"), (1, "A", "Bee"), (2, "A", "B"), (1, "A", "B")]
    records = parse(
        " ".join(
            f'[Round "{round}"] [White "{white}"] [Black "{black}"] d4 *' for round, white, black in games
        )
    )
    origin = records[0].origin
    sheets = find_second_sheets(state_of(records, Plan()), records[0], (origin.file, origin.index))
    assert [(source.place[1], is_same_game) for source, is_same_game in sheets] == [
        (5, True),
        (4, False),
        (3, False),
    ]


def test_byes_are_past_tables_but_not_games():
    event = state_of([game(1, "A", "B", "1-0"), game(1, "C", None, "1-0", "bye")], Plan())
    assert [table.state for table in event.past_tables] == ["played", "bye"]
    assert [table.state for table in event.games] == ["played"]


@pytest.mark.parametrize(
    ("other", "alike"),
    [
        *(
            (name, True)
            for name in (
                "Harbour, North",
                "north harbour",
                "North Harbor",
                "Nroth Harbour",
                "N. Harbour",
                "NorthHarbour",
            )
        ),
        *((name, False) for name in ("South Harbour", "North Harbour 2", "North Gate")),
    ],
)
def test_names_that_look_alike(other, alike):
    assert (
        bool(similar_name_pairs(["North Harbour", other, "Club 10", "Club 11", "Club A", "Club B"])) == alike
    )


def test_an_invalid_game_gives_exit_status_1_and_csv_has_no_formulas(workspace):
    assert run("standings", "records/winter-cup/round1.agn").exit_code == 0
    status, report = run_json("standings", "records/winter-cup")
    assert (status, [entry["reason"] for entry in report["left_out"]]) == (1, ["invalid"] * 3)
    table = run(
        "standings", "-", "--format", "csv", stdin='[White "=A1"] [Black "B"] [Termination "forfeit"] 1-0'
    )
    assert table.stdout.splitlines()[1].startswith("1,'=A1,1.0,1,0,0")


def test_a_match_and_named_rounds():
    records = [
        game("Final 2", "B", "A", "1-0"),
        game("Final 1", "A", "B", "1-0"),
        game("Semi-final", "A", "C", "1-0"),
    ]
    records += [game("R1", "C", "D", "1-0"), game(1, "A", "B", "1-0"), game(1, "B", "A", "1-0")]
    table = standings(records, system="swiss")
    first = table.as_dict()["standings"][0]
    assert [(entry["round"], entry.get("name"), entry["colour"]) for entry in first["rounds"]] == [
        (1, None, "white"),
        (1, None, "black"),
        (2, "Semi-final", "white"),
        (3, "Final", "white"),
        (3, "Final", "black"),
    ]
    assert table.warnings == table.left_out == []
    assert [standings(records, round=last).rows[0].points for last in (1, "semifinal", 3)] == [1, 2, 3]
    with pytest.raises(AbandekitError, match="rounds are 1, Semi-final and Final"):
        standings(records, round=4)


def test_divisions_that_never_met_are_ranked_separately():
    table = standings(read(DATA / "cases" / "abstract-play-two-divisions.json"))
    leaders = [row.group for row in table.rows if row.rank == 1]
    assert (table.system, table.warnings, sorted(set(leaders))) == ("round-robin", [], ["Group 1", "Group 2"])
    assert table.as_csv().splitlines()[1].endswith(",Group 1")


def test_tags_make_groups_with_a_final_but_one_swiss_round_makes_no_groups():
    first_round = [game(1, "A", "B", "1-0"), game(1, "C", "D", "1-0")]
    assert {row.group for row in standings(first_round).rows} == {None}
    tagged = [record.with_tags(Group=name) for record, name in zip(first_round, "XY", strict=True)]
    rows = standings([*tagged, game("Final", "A", "C", "0-1")]).rows
    assert [(row.group, row.player) for row in rows if row.rank == 1] == [
        ("Group X", "A"),
        ("Group Y", "C"),
        ("Finals", "C"),
    ]


def test_a_round_robin_with_a_missing_scoresheet_is_recognised_with_a_warning():
    whole = round_robin(6)
    table = standings(whole[1:])
    (warning,) = table.warnings
    assert table.system == "round-robin" and all(
        whole[0].tags[side] in warning for side in ("White", "Black")
    )
    assert standings(whole, round=2).system == "round-robin"


def test_a_ladder_lists_only_the_games_that_each_player_has_played():
    rng = random.Random(1)
    table = standings(game(number, *map(str, rng.sample(range(60), 2)), "1-0") for number in range(1, 1001))
    assert sum(len(row["rounds"]) for row in table.as_dict()["standings"]) == 2000
    assert max(map(len, str(table).splitlines())) < 600


@pytest.mark.parametrize(
    ("event", "moves", "counted"), [("", 0, 1), ("Wintercup 2026", 0, 1), ("League", 0, 2), ("League", 9, 1)]
)
def test_a_second_sheet_counts_once_however_its_event_is_spelled(event, moves, counted):
    first = Record.from_moves(RULEBOOK[:moves], game(1, "A", "B", "1-0", Event="Winter Cup").tags)
    assert standings([first, first.with_tags(Event=event, Round="Round 01")]).rows[0].points == counted


def sheet(round, white, black, plies=20, **tags):
    return Record.from_moves(RULEBOOK[:plies], game(round, white, black, "1-0", **tags).tags)


@pytest.mark.parametrize(
    "copy", [sheet(2, "A", "B"), sheet(1, "B", "A"), sheet("", "A", "B", 17), sheet(1, "A", "Bee")]
)
def test_a_second_sheet_with_a_wrong_tag_does_not_count_silently(copy):
    assert any("the same moves" in warning for warning in standings([sheet(1, "A", "B"), copy]).warnings)


def test_the_fullest_record_counts_and_the_other_shows_where_it_differs():
    row, full = (
        game(1, "A", "B", "1-0", Score="9:3"),
        sheet("1.1", "A", "B", Termination="unrecorded", Score="9:4"),
    )
    (left_out,) = standings([row, full]).left_out
    assert left_out.record is row and "the score 9:3, not 9:4" in left_out.message
    (left_out,) = standings([full, full.with_move(9, "d4").with_tags(Result="0-1")]).left_out
    assert "the result 0-1, not 1-0" in left_out.message and "deleted" not in left_out.message
    assert standings([full, full.with_tags(Round="1.2")]).rows[0].points == 2


@pytest.mark.parametrize(
    ("records", "words"),
    [
        ([game(1, "A", "B", "1-0"), game(33, "B", "A", "1-0")], "round 33 follows round 1"),
        (
            [game(1, "A", "B", "1-0", Group="X"), game(2, "A", "B", "1-0", Group="Y")],
            "A (Group X and Group Y)",
        ),
        (
            [game(1, "A", "B", "1-0"), game(2, "A", "B", "1-0"), game("Final", "A", "B", "0-1")],
            "B won the final",
        ),
        ([game(1, "Club Müller", "B", "1-0"), game(1, "Club Mueller", "B", "1-0")], "spelled two ways"),
    ],
)
def test_warnings_about_mistakes_that_would_distort_the_standings(records, words):
    assert any(words in warning for warning in standings(records).warnings)


def test_other_spellings_of_stages_groups_and_byes():
    names = ["1/4 Final", "1/2-Final", "Game for 3rd", "Final"]
    table = standings([game(name, "A", "B", "1-0") for name in reversed(names)])
    assert [entry["name"] for entry in table.as_dict()["standings"][0]["rounds"]] == names
    records = [game(1, "A", "B", "1-0", Group="x"), game(2, "A", "B", "1-0", Group="X")]
    rows = standings([*records, Record({"Round": "1", "White": "C", "Black": "Freilos", "Group": "Y"})]).rows
    assert [(row.group, row.points) for row in rows] == [("Group X", 2), ("Group X", 0), ("Group Y", 1)]

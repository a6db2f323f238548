import csv
import io

import pytest

import abandekit
from abandekit.archive.counts import Results, canonical_line
from abandekit.archive.query import symmetry_key
from abandekit.rules.replay import variant_in
from tests.players import VARIANTS, played_record
from tests.support import run, run_json

ARCHIVE = """
[White "=A"] [Black "B"] [Termination "time"] d4 d5 e4 1-0
[White "B"] [Black "=A"] [Termination "agreement"] d4 c3 1/2-1/2
[White "B"] [Black "C"] [Ruling "stands"] d4 z9 d5 0-1
[White "C"] [Black "=A"] 1-0
[White "C"] [Black "bye"] 1-0
[White "C"] [Black "B"] d4 *
[White "C"] [Black "B"] d4 g1 1-0
[Board "square"] [Termination "time"] g7 0-1
"""


def counts(entry):
    return entry["wins"], entry["draws"], entry["losses"]


def test_results_lengths_players_and_openings():
    status, answer = run_json("stats", "-", stdin=ARCHIVE)
    hexagon, square = answer["boards"]
    assert (status, answer["games"], answer["left_out"]) == (
        1,
        5,
        {"invalid": 1, "unplayed": 1, "no-result": 1},
    )
    assert (counts(hexagon["white"]), counts(hexagon["black"])) == ((2, 1, 1), (1, 1, 2))
    assert hexagon["plies"] == {"shortest": 2, "median": 3, "mean": 2.7, "longest": 3}
    assert {row["player"]: counts(row["all"]) for row in answer["players"]} == {
        "=A": (1, 1, 1),
        "B": (0, 1, 2),
        "C": (2, 0, 0),
    }
    (centre,) = hexagon["openings"]
    assert (counts(centre), [(node["move"], counts(node)) for node in centre["next"]]) == (
        (1, 1, 1),
        [("c3", (1, 1, 0))],
    )
    assert square["openings"][0]["move"] == "a1"


def test_csv_has_the_same_figures_and_no_formula():
    rows = list(csv.DictReader(io.StringIO(run("stats", "-", "--format", "csv", stdin=ARCHIVE).stdout)))
    assert [row["games"] for row in rows if row["name"] in ("d4 c3", "'=A")] == ["2", "3", "1", "2"]


def test_the_interval_is_wilsons():
    assert Results(wins=8, losses=2).interval == pytest.approx((0.4902, 0.9433), abs=1e-4)


@pytest.mark.parametrize(("game", "board"), VARIANTS)
@pytest.mark.parametrize("games", [6, pytest.param(60, marks=pytest.mark.slow)])
def test_symmetric_openings_share_one_legal_canonical_line(game, board, games):
    variant, names = variant_in(abandekit.start(board, game)), {}
    for seed in range(games):
        moves = tuple(played_record(seed, game, board, greed=0).moves[:4])
        lines = [canonical_line(variant, moves[:length]) for length in range(1, 5)]
        assert lines == [lines[-1][:length] for length in range(1, 5)]
        canonical = abandekit.Record.from_moves(lines[-1], {"Game": game, "Board": board})
        assert abandekit.validate(canonical).valid
        assert symmetry_key(variant.board, canonical.moves) == symmetry_key(variant.board, moves)
        for length, line in enumerate(lines, 1):
            assert names.setdefault(symmetry_key(variant.board, moves[:length]), line) == line


def test_one_players_results_and_openings_are_from_their_side():
    games = [("A", "B", "1-0"), ("b", "C", "1-0"), ("C", "B", "0-1"), ("A", "C", "1-0")]
    records = [
        abandekit.Record.from_moves(
            "d4 d5", {"White": white, "Black": black, "Result": result, "Termination": "time"}
        )
        for white, black, result in games
    ]
    counts = abandekit.stats(records, player="B").as_dict()
    (board,), (player,) = counts["boards"], counts["players"]
    assert (counts["games"], player["all"]["wins"], board["white"]["wins"], board["black"]["losses"]) == (
        3,
        2,
        1,
        1,
    )
    assert [(node["games"], node["wins"]) for node in board["openings"] + board["openings_as_black"]] == [
        (1, 1),
        (2, 1),
    ]

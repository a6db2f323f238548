import re
from pathlib import Path

import pytest

import abandekit
from abandekit.records.record import all_plies
from abandekit.support import limits
from tests.players import VARIANTS, played_record
from tests.support import one, run


def files_in(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_each_value_gets_its_own_safe_file(tmp_path):
    titles = [
        "A/B",
        "A:B",
        "../up",
        "CON",
        "nul.",
        "Grün",
        "Grun",
        "unknown",
        "",
        "!!",
        "界" * 300,
        "界" * 301,
    ]
    paths = abandekit.split([abandekit.Record({"Event": title}) for title in titles], "event", tmp_path)
    assert [one(path.read_text(encoding="utf-8")).tags["Event"] for path in paths] == titles
    assert all(re.fullmatch(r"(?!(con|nul)\.)[\w-]+\.agn", path.name) for path in paths)


@pytest.mark.parametrize("format", ["agn", "xlsx"])
def test_splitting_again_never_changes_a_file(workspace, format):
    command = ["find", "records/collections", "--split", "year", "-o", "years", "--to", format]
    assert run(*command).exit_code == 0
    Path("years/mine.agn").write_text("d4 *")
    before = files_in("years")
    assert "mine.agn" in run(*command).stderr
    refused = run(*command, "--player", "North")
    assert refused.exit_code == 2 and "choose a new folder" in refused.stderr
    assert files_in("years") == before and f"unknown.{format}" in before


def test_a_game_goes_to_both_its_players(tmp_path):
    games = abandekit.parse('[White "Club A"] [Black "Club B"] d4 * [White "CLUB A"] [Black "?"] c3 *')
    paths = abandekit.split(games, "player", tmp_path)
    assert {path.name: len(list(abandekit.read(path))) for path in paths} == {
        "club-a.agn": 2,
        "club-b.agn": 1,
    }
    with pytest.raises(abandekit.AbandekitError, match="no game has a value for 'Evnt'"):
        abandekit.split(games, "Evnt", tmp_path)


def test_merged_games_keep_their_comments_and_say_how_they_ended(workspace):
    text = """
    [White "Club A"] [Black "Club B"] [Termination "resignation"] d4 {one} d5 e4 1-0

    [Event "Open"] [Round "2"] {About game 2} d4 {two} c3 (e4 {own}) c4 *

    d4 d5 e4 c3 *

    d4 *
    """
    assert run("convert", "-", "--merge", "-o", "tree.agn", stdin=text).exit_code == 0
    (tree,) = abandekit.read("tree.agn")
    assert " ".join(abandekit.dumps(tree).split()).partition('"] d4')[2] == (
        " {one two Game 4: no result} 1. d5 (1. c3 (1. e4 {own}) 1... c4 {Game 2: Open, round 2, no result"
        " About game 2}) 1... e4 {Game 1: Club A vs Club B, 1-0, resignation} (1... e4 2. c3 {Game 3: no result}) 1-0"
    )
    assert abandekit.validate(tree).valid
    for output in ("tree.html", "tree.md", "tree.svg"):
        assert run("render", "tree.agn", "-o", output).exit_code == 0


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_merged_game_is_valid_on_every_board(variant):
    games = [played_record(seed, *variant) for seed in range(4)]
    tree = one(abandekit.dumps(abandekit.merge(games)))
    assert tree.moves == games[0].moves and abandekit.validate(tree).valid
    assert sum(ply.comment.startswith("Game ") for ply in all_plies(tree.plies)) == len(games)


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ('[Board "square"] d4 *', "square board"),
        ('[Position "d4:B white"] *', "different position"),
        ("d4 g1 *", "error"),
        ("d4 c3 {Game 1: no result} (c4 {Game 2: no result}) *", "earlier merge"),
    ],
)
def test_games_that_do_not_fit_are_refused(second, message):
    result = run("convert", "-", "--merge", stdin=f"d4 d5 *\n\n{second}")
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


def test_a_merged_game_past_the_limits_is_refused(monkeypatch):
    games = [one("d4 *").with_comment(1, letter * 600_000) for letter in "ab"]
    with pytest.raises(abandekit.AbandekitError, match="1 MiB"):
        abandekit.merge(games)
    monkeypatch.setattr(limits, "DEPTH", limits.Limit(1, "1 level"))
    with pytest.raises(abandekit.AbandekitError, match="1 level"):
        abandekit.merge(abandekit.parse("d4 * c3 c4 * c3 d4 *"))

"""What programs hand to the library: unusable arguments, open files, and records from another folder."""

import io
import os
import pickle
from pathlib import Path

import pytest

import abandekit
from abandekit import Ply, Record
from abandekit.cli.output import with_options
from tests.support import RULEBOOK, one, run

GAME = '[White "A"] [Black "B"] [Round "1"] [Termination "time"] d4 d5 e4 0-1'


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Ply("d4", mark="!!!"), "a mark must be"),
        (lambda: abandekit.analyse(one(GAME), nodes=5, seconds=1), "give either `seconds` or `nodes`"),
        (
            lambda: abandekit.render(one(GAME), "a.html", each_ply=True),
            "the viewer, .*; leave out `each_ply`",
        ),
    ],
)
def test_the_error_names_the_argument(call, words):
    with pytest.raises(abandekit.AbandekitError, match=words):
        call()


def test_plies_and_text_can_be_mixed():
    assert Record({}, (Ply("d4"), "d5")) == one("d4 d5")


def test_an_error_keeps_its_advice_on_the_way_from_a_worker():
    error = pickle.loads(pickle.dumps(abandekit.ReadError("{x} is not UTF-8", "name its {encoding}")))
    assert str(error.in_file("a.agn")) == "a.agn: {x} is not UTF-8; name its `encoding`"
    assert with_options(error.as_note()) == "{x} is not UTF-8; name its --encoding"


def test_several_paths_and_open_files_are_read(workspace):
    Path("a.agn").write_text("d4")
    abandekit.write(one("c3"), "b.xlsx")
    with Path("b.xlsx").open("rb") as workbook:
        records = list(
            abandekit.read(["a.agn", workbook, io.StringIO("White: Ö\ne4"), io.BytesIO(b"moves: b2")])
        )
    assert [(record.origin.file, record.moves[0].text) for record in records] == [
        *[("a.agn", "d4"), ("b.xlsx", "c3")],
        *[("<stream>", "e4"), ("<stream>", "b2")],
    ]
    assert records[2].tags == {"White": "Ö"}
    with pytest.raises(abandekit.WriteError, match="was not read from a file"):
        abandekit.save(records[2].with_tags(Round=1))


@pytest.mark.parametrize(
    ("stream", "format"), [(io.StringIO(), None), (io.BytesIO(), "xlsx"), (io.BytesIO(), "yaml")]
)
def test_an_open_file_is_written(stream, format):
    assert abandekit.write(one(GAME), stream, format) == []
    stream.seek(0)
    assert list(abandekit.read(stream)) == [one(GAME)]


def test_saving_survives_a_change_of_directory(workspace):
    for folder in (".", "records"):
        Path(folder, "a.agn").write_text("d4 *")
    (record,) = abandekit.read("a.agn")
    os.chdir("records")
    abandekit.save(record.with_comment(1, "so"))
    assert (Path("../a.agn").read_text(), Path("a.agn").read_text()) == ("d4 {so} *", "d4 *")


@pytest.mark.parametrize(
    "command", [["convert"], ["find"], ["render", "--article"], ["analyse", "--nodes", "9"]]
)
def test_other_commands_than_validate_sum_up_text_outside_games_in_one_line(command):
    text = "Hello there,\n\n" + f"{GAME}\nBest wishes\n\n" * 3
    assert run("validate", "-", stdin=text).stdout.count("ignored-text") == 3
    remarks = run(*command, "-", stdin=text).stderr
    assert remarks.count("text outside") == 1 and "ignored-text" not in remarks


@pytest.mark.parametrize("round", ["Round 3", "3.1", "runde 3"])
def test_all_uses_agree_on_which_records_are_one_game(round):
    first = one(GAME).with_tags(Round=3)
    second, later = first.with_tags(Round=round, White=" a"), first.with_tags(Round=4)
    assert [game.reason for game in abandekit.standings([first, second, later]).left_out] == ["doubled"]
    assert list(abandekit.find([first, second, later], unique=True)) == [first, later]
    assert abandekit.match_sheets([first], [later, second]) == [second]


@pytest.mark.parametrize("round", ["3rd round", "Round 3 of 7", "Round 3, game 1", "3.01", "3. Runde"])
def test_a_second_sheet_in_other_spellings_is_one_game_of_the_same_players(round):
    game = abandekit.Record.from_moves(RULEBOOK, {"White": "Club A", "Black": "Club B", "Round": 3})
    other = abandekit.Record.from_moves(RULEBOOK, {"White": "Club B", "Black": "Club A", "Round": 4})
    second = game.with_tags(White="CLUB A", Round=round)
    for records in ([game, second, other], [second, game, other]):
        assert {row.player: row.points for row in abandekit.standings(records).rows} == {
            "Club A": 1,
            "Club B": 1,
        }
        assert len(list(abandekit.find(records, unique=True))) == 2


def test_open_files_in_the_wrong_mode_are_refused(tmp_path):
    game = abandekit.Record({"White": "Grün"}, ["d4"])
    with (tmp_path / "a.html").open("wb") as file:
        abandekit.render(game, file)
        with pytest.raises(abandekit.ReadError):
            list(abandekit.read(file))
    assert (tmp_path / "a.html").read_bytes().startswith(b"<!doctype")
    with (tmp_path / "a.agn").open("w", encoding="ascii") as file:
        for call in (abandekit.write, abandekit.render):
            with pytest.raises(abandekit.WriteError):
                call(game, file)

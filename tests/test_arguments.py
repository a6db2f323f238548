"""What programs hand to the library: arguments of the wrong type, open files, and records from another folder."""

import contextlib
import inspect
import io
import os
import pickle
from pathlib import Path

import pytest

import abandekit
from abandekit import Ply, Record, Variation
from abandekit.support.wording import Message, shown
from tests.support import RULEBOOK, one, run

GAME = '[White "A"] [Black "B"] [Round "1"] [Termination "time"] d4 d5 e4 0-1'
JUNK = [None, 5.5, ["d4", 5], object(), {"a": object()}]


def calls():
    """Each function of the interface, with arguments that work."""
    record, position = one(GAME), abandekit.start()
    Path("a.agn").write_text(GAME)
    return [
        (abandekit.analyse, {"subject": record, "nodes": 10}),
        (abandekit.dumps, {"records": record}),
        (abandekit.edit, {"record": record}),
        (abandekit.find, {"records": [record]}),
        (abandekit.match_sheets, {"records": [record, record], "others": [record]}),
        (abandekit.parse, {"text": GAME}),
        (abandekit.publish, {"records": [record], "folder": "site"}),
        (abandekit.read, {"path": "a.agn"}),
        (abandekit.render, {"subject": record, "target": "a.svg"}),
        (abandekit.render_svg, {"position": position}),
        (abandekit.save, {"records": list(abandekit.read("a.agn"))}),
        (abandekit.scoresheet, {"path": "a.svg"}),
        (abandekit.show, {"subject": record}),
        (abandekit.standings, {"records": [record]}),
        (abandekit.start, {}),
        (abandekit.stats, {"records": [record]}),
        (abandekit.suggest_repairs, {"record": record}),
        (abandekit.validate, {"record": record}),
        (abandekit.write, {"records": record, "path": "b.agn"}),
        (position.play, {"move": "d4"}),
        (position.parse_move, {"text": "d4"}),
        (Record.from_moves, {"moves": "d4"}),
        (record.play, {"move": "c3"}),
        (record.with_move, {"ply": 1, "move": "c3"}),
        (record.with_comment, {"ply": 1, "comment": "so"}),
        (record.with_mark, {"ply": 1, "mark": "!"}),
        (record.with_variation, {"ply": 1, "moves": "c3"}),
        (Ply, {"move": "d4"}),
        (Variation, {"plies": ["d4"]}),
    ]


def test_a_wrongly_typed_argument_raises_our_error_and_no_other(workspace):
    raw = []
    for function, good in calls():
        function(**good)
        for name in inspect.signature(function).parameters:
            for junk in JUNK:
                try:
                    with contextlib.suppress(abandekit.AbandekitError):
                        result = function(**good | {name: junk})
                        if isinstance(result, Record):
                            abandekit.dumps(result)
                        elif inspect.isgenerator(result):
                            list(result)
                except Exception as error:
                    raw.append((function.__name__, name, junk, repr(error)))
    assert not raw, "\n".join(map(str, raw))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: abandekit.render_svg(one(GAME)), "the argument position of render_svg cannot take Record"),
        (lambda: abandekit.find([], opening=["d4"]), "the argument opening of find"),
        (lambda: Ply("d4", mark="!!!"), "a mark is"),
        (lambda: abandekit.analyse(one(GAME), nodes=5, seconds=1), "give seconds or nodes, not both"),
        (lambda: abandekit.render(one(GAME), "a.html", each_ply=True), "the viewer takes no each_ply"),
    ],
)
def test_the_error_names_the_argument(call, words):
    with pytest.raises(abandekit.AbandekitError, match=words):
        call()


def test_plies_and_text_can_be_mixed():
    assert Record({}, (Ply("d4"), "d5")) == one("d4 d5")


def test_a_message_keeps_its_code_and_arguments():
    inner = Message("give {@each_ply} for {name:quoted}", name="{x}")
    message = pickle.loads(
        pickle.dumps(Message("1 fault: {why}", "{count} faults: {why}", count=2, why=inner))
    )
    assert message == "2 faults: give each_ply for '{x}'" and message.arguments["why"].arguments == {
        "name": "{x}"
    }
    assert shown(message, str.upper) == "2 faults: give EACH_PLY for '{x}'"
    (problem,) = abandekit.validate(one("d4 d4")).problems
    assert problem.message.code == "{move} enters a piece on a cell that is already taken"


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
def test_other_commands_than_validate_sum_up_greetings_in_one_line(command):
    text = "Hello there,\n\n" + f"{GAME}\nBest wishes\n\n" * 3
    assert run("validate", "-", stdin=text).stdout.count("ignored-text") == 3
    remarks = run(*command, "-", stdin=text).stderr
    assert remarks.count("words round") == 1 and "ignored-text" not in remarks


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


def test_open_files_in_the_wrong_mode_and_tags_that_are_no_text(tmp_path):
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
    for call in (lambda: abandekit.Record({"Round": 3}), lambda: abandekit.match_sheets(["a"], ["b"])):
        with pytest.raises(abandekit.AbandekitError):
            call()

"""The service on a folder, without a server: saving, and changes of files that can be undone."""

import base64
import gzip
import html
import json
import re
import shutil
import sys
from pathlib import Path

import pytest

import abandekit
from abandekit.formats.catalog import FORMATS
from abandekit.formats.documents.mapping import game_value
from abandekit.workbench.messages import GamePayload, record_of
from abandekit.workbench.service import Service
from tests.support import DATA, RECORDS, RULEBOOK, after, texts, zipped
from tests.workbench.served import game_of, upload


class Client:
    def __init__(self, folder):
        self.folder, self.service = folder, Service(folder)

    def ask(self, name, message=None):
        return json.loads(json.dumps(self.service.answer(name, json.dumps(message or {}))))

    def stored(self, file, index=1):
        return self.ask("watch", {"stored": {"file": file, "index": index}})["stored"]

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.suffix != ".bak"}


@pytest.fixture
def client(tmp_path):
    (tmp_path / "event").mkdir()
    return Client(tmp_path / "event")


def test_an_upload_replaces_nothing_and_stays_in_the_folder(client):
    names = ["a.agn", "a.agn", "../../.b<.agn", "", "c"]
    contents = [b"d4", b"c3", b"d4", b"White,Black,Result\nA,B,1-0", gzip.compress(b"d4")]
    existing = [
        client.ask("add", upload(*file))["existing_file"] for file in zip(names, contents, strict=True)
    ]
    assert sorted(client.contents()) == ["a-2.agn", "a.agn", "b_.agn", "c.gz", "pasted.csv"]
    assert (client.contents()["a.agn"], existing) == (b"d4", [""] * 5)


@pytest.mark.parametrize("text", ["https://example.org/games", "See you on Friday", "12 High Street", ""])
def test_text_that_is_no_game_is_not_added(client, text):
    with pytest.raises(abandekit.AbandekitError):
        client.ask("add", upload("", text.encode()))
    assert client.contents() == {}


def test_a_game_is_found_again_when_another_is_put_above_it(client):
    (client.folder / "a.agn").write_text("D4 *\n")
    stored = client.stored("a.agn")
    (client.folder / "a.agn").write_text("c3 *\nD4 *\n")
    assert client.ask("save", {"game": game_of(["d4", "d?"]), "stored": stored})["stored"]["index"] == 2
    assert (client.folder / "a.agn").read_text() == "c3 *\nD4 d? *\n"


def test_a_new_game_has_one_file_with_short_lines_and_is_one_change(client):
    for plies in (2, 3, len(RULEBOOK)):
        client.ask("save", {"game": game_of(RULEBOOK[:plies]), "draft": "one"})
    assert client.contents() == {
        "game-001.agn": abandekit.dumps(abandekit.Record.from_moves(RULEBOOK)).encode()
    }
    (change,) = client.service.folder.history.changes
    client.ask("reverse", {"number": change.number})
    assert client.contents() == {}


@pytest.mark.parametrize(
    ("later", "is_found"),
    [
        ('[White "C"] c3 *\n[White "A"] d4 e4 *', True),
        ('[White "Renamed"] d4 *', True),
        ('[White "C"] c3 *', False),
        ('[White "A"] c3 *\n[White "A"] c4 *', False),
    ],
)
def test_a_conflict_offers_only_the_same_game_to_be_replaced(client, later, is_found):
    (client.folder / "a.agn").write_text('[White "A"] d4 *\n[White "C"] c3 *')
    stored = client.stored("a.agn")
    (client.folder / "a.agn").write_text(later)
    answer = client.ask("save", {"game": game_of(["d4", "d5"], White="A"), "stored": stored})
    assert bool(answer["theirs"]) == ("<td>d5</td>" in answer["conflict"]) == is_found
    assert (client.folder / "a.agn").read_text() == later


def test_a_save_whose_answer_was_lost_is_no_conflict(client):
    (client.folder / "a.agn").write_text("d4")
    stored, first = client.stored("a.agn"), game_of(RULEBOOK[:2])
    client.ask("save", {"game": first, "stored": stored})
    assert "stored" in client.ask(
        "save", {"game": game_of(RULEBOOK[:3]), "stored": stored, "unanswered": first}
    )


@pytest.mark.parametrize("name", ["round 1/a.agn", "round 1/b.zip/inner/a.agn"])
def test_a_game_in_a_subfolder_is_opened_and_saved_under_its_listed_name(client, name):
    (client.folder / "round 1").mkdir()
    if ".zip" in name:
        (client.folder / "round 1" / "b.zip").write_bytes(zipped({"inner/a.agn": "d4"}))
    else:
        (client.folder / name).write_text("d4")
    ((file, _),) = [row.place for row in client.service.overview().rows]
    assert Path(file) == Path(name) and client.stored(file)["file"] == file
    client.ask("save", {"game": game_of(["d4", "d5"]), "stored": client.stored(file)})
    assert [texts(record.moves) for record in abandekit.read(client.folder)] == [["d4", "d5"]]


@pytest.mark.parametrize("index", [1, 2, 3])
@pytest.mark.parametrize("format", ["agn", "table", "json", "jsonl", "yaml", "csv", "xlsx", "abstractplay"])
def test_a_game_is_taken_out_of_a_shared_file_and_put_back(client, format, index):
    name = "a" + (FORMATS[format].extensions or [".json"])[0]
    abandekit.write(abandekit.read(RECORDS / "winter-cup" / "round1.agn"), client.folder / name, format)
    games, before = list(abandekit.read(client.folder)), client.contents()
    change = client.ask("remove_game", client.stored(name, index))["change"]
    assert list(abandekit.read(client.folder)) == games[: index - 1] + games[index:]
    assert (client.folder / f"{name}.game-{index}.bak").read_bytes() == before[name]
    client.ask("reverse", {"number": change})
    assert client.contents() == before


def test_notes_beside_a_removed_game_stay(client):
    (client.folder / "a.csv").write_text("Winter Cup\n\nWhite,Black,Result\nA,B,1-0\nC,D,0-1\n")
    client.ask("remove_game", client.stored("a.csv"))
    assert (client.folder / "a.csv").read_text() == "Winter Cup\n\nWhite,Black,Result\n,,\nC,D,0-1\n"


@pytest.mark.parametrize(
    ("call", "message", "files"),
    [
        ("remove_file", {"file": "a.agn"}, ["b.agn"]),
        ("add", upload("new.agn", b"c3", replaces="a.agn"), ["a.agn", "b.agn"]),
        ("add", upload("new.csv", b"White,Black,Result\nA,B,1-0", replaces="a.agn"), ["b.agn", "new.csv"]),
        ("rename", {"old": "Club A", "new": "Club Z"}, ["a.agn", "b.agn"]),
    ],
)
def test_every_change_of_files_is_undone_and_done_again(client, call, message, files):
    for name, round in (("a.agn", 1), ("b.agn", 2)):
        shutil.copy(RECORDS / "winter-cup" / f"round{round}.agn", client.folder / name)
    before = client.contents()
    change = {"number": client.ask(call, message)["change"]}
    after = client.contents()
    assert sorted(after) == files and after != before
    for expected in (before, after):
        client.ask("reverse", change)
        assert client.contents() == expected
    (client.folder / "a.agn").write_text("d4 {written by hand since}")
    with pytest.raises(abandekit.AbandekitError, match="changed since"):
        client.ask("reverse", change)


def test_a_files_text_cannot_be_saved_empty(client):
    (client.folder / "a.agn").write_text("d4 {open")
    with pytest.raises(abandekit.AbandekitError, match="empty"):
        client.ask("save_text", client.ask("text", {"file": "a.agn"}) | {"text": " \n"})


@pytest.mark.parametrize("format", ["json", "agn"])
def test_repair_offers_no_moves_for_a_comment_left_open(client, format):
    (client.folder / "a.agn").write_text(" ".join(RULEBOOK[:9]) + " {a note " + " ".join(RULEBOOK[9:]))
    game = client.ask("watch", {"stored": {"file": "a.agn", "index": 1}})["game"]
    assert client.ask("repair", {"game": game})["actions"] == []
    copy = abandekit.Record.from_moves(record_of(GamePayload(**game)).moves)
    assert abandekit.suggest_repairs(abandekit.parse(abandekit.dumps(copy, format))[0]) == []


def test_downloads_have_distinct_names_and_say_what_they_lack(client):
    game = game_of(RULEBOOK[:2], White="Club A", Black="Club B", Round="3") | {"comment": "A note"}
    kinds = [("record", "json"), ("record", "abstractplay"), ("record", "table"), ("game", "html")]
    answers = [
        client.ask("download", {"entry": {"game": game, "at": [1]}, "what": what, "format": format})
        for what, format in [*kinds, ("article", "html"), ("diagram", "svg")]
    ]
    assert len({answer["name"] for answer in answers}) == 6
    assert answers[0]["name"] == "Club-A-Club-B-round-3.json" and b"A note" in base64.b64decode(
        answers[0]["content"]
    )
    assert ["comments" in answer["feedback"] for answer in answers[:3]] == [False, True, True]


def test_the_page_names_no_option_and_no_command(client):
    for path in sorted((RECORDS / "winter-cup").glob("round*.agn")):
        shutil.copy(path, client.folder)
    client.ask("remove_game", client.stored("round1.agn"))
    (client.folder / "latin.agn").write_bytes('[White "Müller"] [Black "Jürgen"] d4'.encode("cp1252"))
    (client.folder / "stops.agn").write_text('[Score "14:13"] d4 d5 1-0')
    shown = client.ask("look")["regions"]["remarks"]
    shown += client.ask("repair", {"game": game_of(["d4", "d5"], Score="14:13", Result="1-0")})["markup"]
    assert "Windows-1252" in shown and "sheet stops" in shown
    assert not re.search(r"--\w|abandekit |encoding|system swiss", shown)


def test_publishing_keeps_what_the_site_was_given_unless_the_event_states_it(client):
    shutil.copytree(RECORDS / "winter-cup", client.folder, dirs_exist_ok=True)
    abandekit.publish(
        abandekit.read(client.folder), client.folder / "site", title="Ours", tiebreaks="buchholz"
    )
    for title in ("Ours", "Stated"):
        assert not client.ask("look")["regions"]["site-state"] or title == "Stated"
        client.ask("publish")
        index = (client.folder / "site" / "index.html").read_text(encoding="utf-8")
        assert f"<h1>{title}</h1>" in index and "Buchholz (BH)." in index
        assert not client.ask("look")["regions"]["site-state"]
        abandekit.event(client.folder, title="Stated", rounds=len(title))
        assert "out of date" in client.ask("look")["regions"]["site-state"]


def test_evaluating_a_position_gives_the_value_and_a_move_that_keeps_it(client):
    answer = client.ask("evaluate", {"board": "hex", "position": str(after(RULEBOOK[:51]))})
    assert "The position is <b>a proven win for White by 1</b>" in answer["markup"]
    assert answer["best"] in ("pass", "e6-d7", "g2-f3")


def test_an_analysis_is_removed_from_the_changed_move_onwards(client):
    noted = abandekit.analyse(abandekit.Record.from_moves(RULEBOOK), nodes=300_000).record.with_comment(
        40, "Mine"
    )
    entry = {"game": game_value(noted), "at": [33], "way": "change"}
    answer = client.ask("act", {"entry": entry, "action": {"do": "play", "value": "e1"}})
    plies = record_of(GamePayload(**answer["entry"]["game"])).plies
    assert (
        all("%eval" in ply.comment for ply in plies[:33])
        and "analysis" in answer["view"]["regions"]["advice"]
    )
    assert {(ply.comment, ply.mark, len(ply.variations)) for ply in plies[33:]} == {
        ("", "", 0),
        ("Mine", "", 0),
    }


def test_a_game_that_is_too_large_leaves_no_file(client):
    game = game_value(
        abandekit.Record.from_moves("d4").with_comment(0, words := "word " * 140_000).with_comment(1, words)
    )
    with pytest.raises(abandekit.AbandekitError, match="1 MiB"):
        client.ask("save", {"game": game})
    assert client.contents() == {}


@pytest.mark.skipif(sys.platform == "win32", reason="making a link needs a privilege on Windows")
def test_an_event_file_that_is_a_link_out_of_the_folder_is_not_written(client):
    outside = client.folder.parent / "theirs.yaml"
    outside.write_text("title: Theirs\n")
    (client.folder / "event.yaml").symlink_to(outside)
    with pytest.raises(abandekit.AbandekitError, match="leads out of the folder"):
        client.ask("set_event", {"title": "Mine"})
    assert outside.read_text() == "title: Theirs\n"


def test_a_guess_at_a_slip_is_shown_as_a_guess(client):
    def markup(name):
        return client.ask("repair", {"game": game_value(next(abandekit.read(name)))})["markup"]

    assert "Take it" in markup(RECORDS / "faulty" / "wrong-cell.agn")
    gap, claim = (
        markup(DATA / "faults" / "records" / name) for name in ("row-skipped.txt", "score-mistyped.agn")
    )
    assert "any of d4, d5," in gap and "score should perhaps be 14:13" in claim
    assert "Take it" not in gap + claim and "Take this guess" in claim


def form_fields(client, **which):
    """Return the values of a form's input fields, including the hidden ones."""
    markup = client.ask("form", which)["markup"]
    return {
        name: html.unescape(value)
        for name, value in re.findall(r'<input[^>]* name="(\w+)" value="([^"]*)"', markup)
    }


def test_a_form_never_overwrites_a_change_that_it_has_not_seen(client):
    event = abandekit.event(client.folder, players=["A", "B", "C"], rounds=2)
    player, settings = form_fields(client, kind="player", name="A"), form_fields(client, kind="event")
    abandekit.event(event, withdraw="A", place="Hall")
    before = client.contents()
    for call, fields in (
        ("set_player", player | {"club": "North"}),
        ("set_event", settings | {"title": "Cup"}),
    ):
        with pytest.raises(abandekit.AbandekitError, match="changed elsewhere"):
            client.ask(call, fields)
    assert client.contents() == before


def test_a_refusal_names_the_forms_label(client):
    abandekit.event(client.folder, players=["A", "B"])
    with pytest.raises(abandekit.AbandekitError) as refusal:
        client.ask("set_player", form_fields(client, kind="player", name="A") | {"last": "soon"})
    assert client.service.refusal(refusal.value).startswith("“Withdraws after round” ")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("publish", {}),
        ("printout", {"what": "report", "format": "csv"}),
        ("rename", {"old": "Player A", "new": "Z"}),
        ("pair", {}),
    ],
)
def test_a_game_file_that_cannot_be_read_blocks_the_event(client, call, message):
    shutil.copytree(RECORDS / "autumn-open", client.folder, dirs_exist_ok=True)
    (client.folder / "round-2.xlsx").write_bytes(zipped({"xl/workbook.xml": "x" * 99})[:60])
    with pytest.raises(abandekit.AbandekitError, match=r"round-2\.xlsx must first be corrected"):
        client.ask(call, message)


def test_a_round_that_is_taken_back_comes_back_by_undo(client):
    abandekit.pair(abandekit.event(client.folder, players=["A", "B", "C"]))
    before = client.contents()
    change = client.ask("take_back_round", {"round": 1})["change"]
    assert list(client.contents()) == ["event.yaml"]
    client.ask("reverse", {"number": change})
    assert client.contents() == before


def test_an_analysis_is_bounded_by_positions_and_can_be_continued(client, monkeypatch):
    monkeypatch.setattr("abandekit.workbench.service._nodes_for_a_game", lambda: 3000)
    request = {"game": {"moves": RULEBOOK}}
    first = client.ask("analyse", request)
    assert first == client.ask("analyse", request)
    longer = client.ask("analyse", client.ask("analyse", first["again"])["again"])
    proofs = [
        sum(value["exact"] for value in answer["action"]["findings"]["positions"])
        for answer in (first, longer)
    ]
    assert 0 < proofs[0] < proofs[1]
    with pytest.raises(abandekit.AbandekitError, match="changed since the analysis"):
        client.ask("act", {"entry": {"game": {"moves": RULEBOOK[:9]}}, "action": longer["action"]})

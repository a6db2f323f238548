"""Scanning into an event: in any order, twice, and after corrections by hand."""

import shutil

import pytest

import abandekit
from abandekit.tournament.event_folder import EventFolder
from tests.players import played_record
from tests.scanning.test_photos import BLACK, WHITE
from tests.support import RECORDS, RULEBOOK, needs_scan, paths_in, run, texts

pytestmark = [needs_scan, pytest.mark.slow]


@pytest.fixture
def event(tmp_path):
    folder = shutil.copytree(RECORDS / "autumn-open", tmp_path / "open")
    abandekit.pair(folder)
    return folder


def filed(event):
    (record,) = abandekit.read(event / "round-2-table-1.agn")
    return record


def state(event):
    return abandekit.event(event).rounds[2][0].state


def contents(folder):
    return {name: (folder / name).read_bytes() for name in paths_in(folder)}


def test_the_second_sheet_joins_the_first_and_nothing_is_filed_twice(event):
    assert run("scan", BLACK, "--into", event).exit_code == 0 and state(event) == "doubtful"
    (game,) = abandekit.scan(WHITE, into=event)
    assert (len(game.files), [doubt.ply for doubt in game.doubts], state(event)) == (2, [20], "doubtful")
    assert (
        run("scan", WHITE, "--into", event, "--confirm", "20=a1").exit_code == 0 and state(event) == "played"
    )
    before = contents(event)
    assert run("scan", WHITE, BLACK, WHITE, "--into", event).exit_code == 0 and contents(event) == before
    assert sorted(content for name, content in before.items() if name.startswith("photos/")) == sorted(
        map(type(WHITE).read_bytes, (WHITE, BLACK))
    )
    assert texts(filed(event).moves) == RULEBOOK and filed(event).tags["Event"] == "Autumn Open"


def test_a_wrong_answer_can_be_corrected(event):
    abandekit.scan([WHITE, BLACK], into=event, confirm={20: "a2"})
    assert filed(event).moves[19].text == "a2" and state(event) != "played"
    abandekit.scan(WHITE, into=event, confirm={20: "a1"})
    assert texts(filed(event).moves) == RULEBOOK and state(event) == "played"


def test_what_a_person_has_changed_stays(event):
    abandekit.scan(BLACK, into=event)
    corrected = (
        abandekit.Record.from_moves(RULEBOOK, filed(event).tags)
        .with_comment(3, "bold")
        .with_tags(Site="Hall", ScanDoubts=None)
    )
    abandekit.write(corrected, event / "round-2-table-1.agn")
    run("edit", event, "--rename", "Player A=Player Z")
    (game,) = abandekit.scan(WHITE, into=event)
    record = filed(event)
    assert (texts(record.moves), record.plies[2].comment, game.doubts) == (RULEBOOK, "bold", [])
    assert (record.tags["Site"], record.tags["White"], state(event)) == ("Hall", "Player Z", "played")


def test_a_sheet_without_names_needs_its_pairing_and_must_show_the_same_game(event, composing, tmp_path):
    other = composing.write_photo(tmp_path / "other.jpg", texts(played_record(1).moves)[:30])
    result = run("scan", other, WHITE, "--into", event)
    assert result.exit_code == 2 and "state its pairing with --round and --table" in result.stderr
    before = contents(event)
    assert (
        "do not show the same game" in run("scan", other, "--into", event, "--round", 2, "--table", 1).stderr
    )
    assert contents(event) == before
    (game,) = abandekit.scan(other, into=event, round=2, table=2)
    assert game.saved_in == str(event / "round-2-table-2.agn")
    # The photo is now known, so an answer needs no pairing.
    assert abandekit.scan(other, into=event, confirm={30: "end"})[0].saved_in == game.saved_in
    assert (
        "a sheet of Player A vs Player D in round 2"
        in run("scan", BLACK, "--into", event, "--round", 2, "--table", 3).stderr
    )


def test_the_table_decides_if_the_names_cannot_be_read(event, composing, tmp_path):
    run("edit", event, "--rename", "Player A=Ольга Жукова", "--rename", "Player D=Юрий Щукин")
    blank = composing.blank_sheet(Round="2", Table="1", White="Ольга Жукова", Black="Юрий Щукин")
    (game,) = abandekit.scan(composing.write_photo(tmp_path / "a.jpg", RULEBOOK[:9], blank), into=event)
    assert game.record.tags["White"] == "Ольга Жукова"
    # One game has only two sheets.
    photos = [composing.write_photo(tmp_path / name, RULEBOOK[:9], blank) for name in ("b.jpg", "c.jpg")]
    assert "a third sheet" in str(abandekit.scan(photos, into=event).refused[0])


def test_a_ruling_and_a_corrected_score_outlast_a_stated_score(event):
    abandekit.scan([WHITE, BLACK], into=event, score="13:14")
    abandekit.save(filed(event).with_tags(Result="1-0", Score="14:13", ScanDoubts=None))
    abandekit.scan(WHITE, into=event)
    assert (filed(event).tags["Score"], state(event)) == ("14:13", "played")
    abandekit.save(filed(event).with_tags(Result="0-1", Ruling="A phone rang"))
    abandekit.scan(WHITE, into=event, score="14:13")
    assert abandekit.event(event).rounds[2][0].result == "0-1"


def test_another_board_confirms_no_moves_and_no_annotation_is_lost(event):
    abandekit.scan([WHITE, BLACK], into=event)
    abandekit.save(filed(event).with_tags(Board="snub").with_comment(52, "the last pass"))
    abandekit.scan(WHITE, into=event, board="hex")
    assert "ScanAnswers" not in filed(event).tags
    assert (
        "annotations of ply 52 would be lost"
        in run("scan", WHITE, "--into", event, "--confirm", "52=end").stderr
    )


def test_a_result_that_was_entered_differently_is_pointed_out(event):
    run("result", event, 2, 1, "0-1")
    (game,) = abandekit.scan(WHITE, into=event)
    assert "gives another result, 0-1" in game.notes[0]


def test_a_record_cannot_name_a_photo_outside_the_event(event):
    abandekit.scan(WHITE, into=event)
    shutil.copy(BLACK, event.parent / "private.jpg")
    abandekit.save(filed(event).with_tags(ScanPhotos="../../private.jpg"))
    assert "is missing" in str(abandekit.scan(WHITE, into=event).refused[0])


@pytest.mark.parametrize(
    ("fields", "sure", "table"),
    [
        ({"Round": "2", "White": "Player A", "Black": "Player D"}, "Round White Black", (2, "1")),
        ({"Round": "Z", "White": "player d", "Black": "PLAYER A"}, "", (2, "1")),
        ({"Round": "1", "Table": "3", "White": "Urpok"}, "Round Table", (1, "3")),
        ({"Round": "3", "White": "Player A", "Black": "Player D"}, "Round White Black", None),
        (
            {"Round": "2", "Table": "1", "White": "Player A", "Black": "Player B"},
            "Round Table White Black",
            None,
        ),
        (
            {"Round": "2", "Table": "1", "White": "Player A", "Black": "Player X"},
            "Round Table White Black",
            None,
        ),
    ],
)
def test_a_sheet_goes_only_to_a_pairing_that_it_does_not_contradict(event, fields, sure, table):
    from abandekit.scanning.pairings import NoPairing, pairing_of
    from abandekit.scanning.photos import Photo
    from abandekit.scanning.sheets import Sheet

    sheet = Sheet(Photo("a.jpg", b"\xff\xd8"), "hex", fields, sure.split(), None, None, None)
    try:
        found, _ = pairing_of(EventFolder(event).state(), sheet)
    except NoPairing:
        found = None
    assert (found and (found.round_number, found.number)) == table

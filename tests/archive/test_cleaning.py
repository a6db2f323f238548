"""Combining copies, correcting names and dates, and the manual's way from three collections to one archive."""

from pathlib import Path

import pytest

import abandekit
from abandekit.records.record import all_plies
from abandekit.records.tag_values import main_tag, meaning
from abandekit.support.notes import collected_notes
from tests.manual import refreshed
from tests.players import played_record
from tests.support import ROOT, one, run

FAULTS = ROOT / "tests" / "data" / "faults" / "archives"
GAME = played_record(1, Event="Open", Date="2019.05.04", Round="1", White="Club North", Black="Club South")


def games_between(*pairs):
    return [abandekit.Record({"White": white, "Black": black}) for white, black in pairs]


def test_the_manual_makes_one_clean_archive_that_has_everything_of_three_collections(workspace):
    refreshed(ROOT / "docs" / "archives.md")
    renames = abandekit.read_renames("renames.csv")
    archive = list(abandekit.read("archive.agn"))
    by_moves = {tuple(game.moves): game for game in archive}
    originals = list(abandekit.read("records/collections"))
    assert len(archive) == len(by_moves) == len({tuple(game.moves) for game in originals}) < len(originals)
    for original in originals:
        game = by_moves[tuple(original.moves)]
        kept = {(main_tag(name) or name, value) for name, value in game.tags.items()}
        for name, value in original.tags.items():
            assert meaning(name, renames.get(value, value)) in {
                meaning(*tag) for tag in kept if tag[0] == name
            }
        for old, new in zip(original.plies, game.plies, strict=True):
            assert old.comment in new.comment and old.mark in new.mark
            assert set(old.variations) <= set(new.variations)
    assert len({game.tags[side] for game in archive for side in ("White", "Black")}) == 4
    dates = [game.tags["Date"] for game in archive]
    assert dates == sorted(meaning("Date", date) for date in dates)
    assert all(abandekit.validate(game, strict=True).valid for game in archive)
    assert list(abandekit.find(archive * 2, similar=True)) == archive
    assert list(abandekit.read("site/games.agn")) == archive
    assert Path("site/index.html").exists()


def test_unique_keeps_every_annotation_and_is_repeatable():
    copies = abandekit.parse(
        '[Site "Hall"] {Intro} d4! {not good} d5 (c3 {a} c4) e4 $14 *\n\n'
        '[Site "?"] [Result "1-0"] [Elo "9"] {Second} d4? {good} d5 (c3 c4 {b}) {after} (e4) e4 $16 1-0'
    )
    (game,) = abandekit.find(copies, unique=True)
    assert game.tags == {"Site": "Hall", "Result": "1-0", "Elo": "9"}
    assert game.comment == "Intro\n\nSecond" and game.plies[0].mark == "!"
    comments = [ply.comment for ply in all_plies(game.plies) if ply.comment]
    assert comments == ["not good\n\ngood\n\nAlso marked ?", "a", "b"]
    assert [line.comment_after for line in game.plies[1].variations] == ["after", ""]
    assert len(game.plies[2].glyphs) == 2
    assert list(abandekit.find([one(abandekit.dumps(game)), *copies], unique=True)) == [game]


@pytest.mark.parametrize("flag", ["--unique", "--similar"])
def test_contradicting_copies_are_kept_and_named(flag):
    path = FAULTS / "conflicting-copies.agn"
    result = run("find", path, flag)
    assert abandekit.parse(result.stdout) == list(abandekit.read(path))
    assert "kept both" in result.stderr and "Result is '1-0' in the first and '0-1'" in result.stderr


def test_near_copies_are_mentioned_by_unique_and_combined_by_similar():
    result = run("find", FAULTS / "near-copies.agn", "--unique")
    assert len(abandekit.parse(result.stdout)) == 4
    assert "3 near copies" in result.stderr and "--similar" in result.stderr
    game = one(run("find", FAULTS / "near-copies.agn", "--similar").stdout)
    assert (game.tags["Event"], game.tags["OtherEvent"]) == ("Open", "Spring Open")
    assert list(abandekit.find(game, event="Spring Open")) == [game]
    assert (game.tags["OtherWhite"], game.tags["OtherWhite2"]) == ("Player Ae", "Ä, Player")


@pytest.mark.parametrize(
    ("tags", "count"),
    [
        ({"Date": "2019"}, 1),
        ({"Date": "04/05/2019"}, 1),
        ({"White": "?", "Round": None}, 1),
        ({"Date": "2019.05.05"}, 2),
        ({"Round": "2"}, 2),
        ({"Black": "Club East"}, 2),
        ({"White": "Club South", "Black": "Club North"}, 2),
        ({"Score": ":".join(reversed(GAME.tags["Score"].split(":"))) + "0"}, 2),
    ],
)
def test_which_differences_similar_accepts(tags, count):
    found = list(abandekit.find([GAME.with_tags(tags), GAME], similar=True))
    assert len(found) == count and GAME.tags.items() <= found[-1].tags.items()


@pytest.mark.parametrize(("plies", "count"), [(15, 2), (16, 1)])
def test_short_games_are_not_near_copies(plies, count):
    games = [abandekit.Record({"Event": name}, GAME.plies[:plies]) for name in ("Open", "Cup")]
    assert len(list(abandekit.find(games, similar=True))) == count


def test_opponents_are_never_one_player():
    games = games_between(("Club North", "Club Norte"), ("Club North", "Club A"), ("North, Club", "Club B"))
    with collected_notes() as notes:
        assert abandekit.suggest_renames(games) == {}
    assert "fits several players" in notes[0].text
    assert abandekit.suggest_renames(games[1:]) == {"North, Club": "Club North"}


def test_an_initial_does_not_join_two_players():
    games = games_between(*[("Club N.", "?")] * 3, ("Club North", "?"), ("Club Newtown", "?"))
    assert abandekit.suggest_renames(games) == {"Club North": "Club N."}


@pytest.mark.parametrize(
    "content",
    [
        'old,new\r\n"Grün, Club",Club Z\r\n\'=A,Club B\r\n'.encode("utf-8-sig"),
        "Old;New;\n;;\nGrün, Club;Club Z;\n\n=A;Club B;\n".encode("cp1252"),
        "Grün, Club\tClub Y\n=A\tClub B\nClub Y\tClub Z\nClub Z\tClub Z".encode("utf-16"),
    ],
    ids=["comma", "semicolon", "tab-and-chain"],
)
def test_a_file_of_renames_is_applied_and_a_second_time_changes_nothing(workspace, content):
    Path("renames.csv").write_bytes(content)
    abandekit.write(games_between(("Grün, Club", "=A")), "games.agn")
    for summary in ("1 game in 1 file changed", "nothing to change"):
        assert summary in run("edit", "games.agn", "--renames", "renames.csv").stdout
        assert list(abandekit.read("games.agn")) == games_between(("Club Z", "Club B"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,C\nC,A", "circle"),
        ("A,C\nA,D", "row 2 gives 'A' a second new name"),
        ("A;C\nB, X;", "row 2 must have an old and a new name"),
        ("A,C,D", "row 1 must have an old and a new name"),
        ("old,new\nNorth, Club,Club North", "row 2 has more cells than the header"),
        ('A,C\n"B,D', "quotation mark"),
        ("A,B", "opponents"),
    ],
)
def test_a_wrong_file_of_renames_changes_nothing(workspace, text, message):
    Path("renames.csv").write_text(text)
    abandekit.write(games_between(("A", "B")), "games.agn")
    result = run("edit", "games.agn", "--renames", "renames.csv")
    assert result.exit_code == 2 and message in result.stderr
    assert list(abandekit.read("games.agn")) == games_between(("A", "B"))


@pytest.mark.parametrize(
    "text",
    [
        "new,old\nClub B,Club A",
        "Spellings, checked in May\n\nOld;New;Reason\nClub A;Club B;a typing error",
        "sep=;\n;old;new\n1;Club A;Club B\n;;",
        "Club A,Club B\nold,new\nClub A,Club B",
    ],
)
def test_the_header_names_the_columns_of_the_renames(tmp_path, text):
    (tmp_path / "renames.csv").write_text(text)
    assert abandekit.read_renames(tmp_path / "renames.csv") == {"Club A": "Club B"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1250"])
def test_the_encoding_of_the_games_does_not_garble_the_renames(tmp_path, encoding):
    (tmp_path / "renames.csv").write_text("old,new\nClub; Lodz,Club Łódź", encoding=encoding)
    assert abandekit.read_renames(tmp_path / "renames.csv", encoding="cp1250") == {"Club; Lodz": "Club Łódź"}


def test_renames_reach_the_list_of_players(workspace):
    abandekit.pair(abandekit.event("open", players=["Player A", "Player B"], rounds=1))
    Path("open/renames.csv").write_text("Player A,Player Z\nNobody,Player B\n")
    for _ in range(2):
        assert run("edit", "open", "--renames", "open/renames.csv").exit_code == 0
    Path("open/renames.csv").unlink()
    assert {player.name for player in abandekit.event("open").players} == {"Player Z", "Player B"}


@pytest.mark.parametrize(
    ("written", "tags"),
    [
        ("May 4th, 2019", {"Date": "2019.05.04"}),
        ("Mai 2019", {"Date": "2019.05.??"}),
        ("ca. 2019", {"Date": "2019.??.??", "OtherDate": "ca. 2019"}),
        ("2019-05-04 10:30", {"Date": "2019.05.04", "OtherDate": "2019-05-04 10:30"}),
        ("04/05/2019", {"Date": "04/05/2019"}),
    ],
)
def test_a_date_is_standardised_without_losing_anything(written, tags):
    record = abandekit.standardise_date(abandekit.Record({"Date": written}))
    assert record.tags == abandekit.standardise_date(record).tags == tags


def test_a_copy_without_its_last_moves_is_kept_and_named():
    games = [GAME, abandekit.Record(GAME.tags, GAME.plies[:-3])]
    with collected_notes() as notes:
        assert list(abandekit.find(games, similar=True)) == games
    assert len(notes) == 1 and "their later moves differ" in str(notes[0])


def test_listing_the_names_again_never_replaces_a_corrected_file(workspace):
    command = "stats", "records/collections", "--names", "-o"
    assert [run(*command, name).exit_code for name in ("a.csv", "a.csv", "a.xlsx")] == [0, 0, 2]
    Path("a.csv").write_text("old,new\nnick,Club North\n")
    assert "may contain your corrections" in run(*command, "a.csv").stderr
    assert abandekit.read_renames("a.csv") == {"nick": "Club North"}

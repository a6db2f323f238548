import pytest

import abandekit
from abandekit.rules.replay import variant_in
from abandekit.support.notes import collected_notes
from tests.players import VARIANTS, played_record
from tests.support import after, run

ARCHIVE = """
[Event "Winter Cup"] [Date "2026.12.19"] [Round "1"] [White "Club Peña"] [Black "Club 1"] d4 d5 e4 c3 c4 1-0
[Event "Summer Cup"] [Date "4 July 2026"] [Round "2"] [White "Club 10"] [Black "Club 1"] d4 c3 c4 d5 e4 0-1
[Date "2025.??.??"] [Round "3"] [White "Club 10"] [Board "square"] d4 d5 *
[Event "winter  cup"] [Date "19.12.2026"] [Round "1"] [White "Club Peña"] [Black "Club 1"] D4 {again} d5 e4 c3 c4 *
"""


def rounds(*flags, text=ARCHIVE):
    """Run `find`, and return the Round tags of the games that it finds, joined into one string."""
    result = run("find", "-", *flags, stdin=text)
    assert result.exit_code == 0
    return "".join(record.tags["Round"] for record in abandekit.parse(result.stdout))


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        ([], "1231"),
        (["--player", "pena"], "11"),
        (["--player", "Club 1"], "121"),
        (["--player", "Club 1", "--player", "club 10"], "2"),
        (["--player", "nobody"], ""),
        (["--event", "summer"], "2"),
        (["--result", "0–1"], "2"),
        (["--on-board", "square"], "3"),
        (["--since", "2026-07-04", "--until", "2026-11"], "2"),
        (["--until", "2025"], "3"),
        (["--since", "2025-06"], "121"),
        (["--opening", "d4 1. d5"], "131"),
        (["--position", "c3:W c4:B d4:B d5:W e4:B"], "121"),
        (["--position", "c3:W c4:B d4:B d5:W e4:B black"], ""),
        (["--unique"], "123"),
        (["--white", "club 10"], "23"),
        (["--black", "club 10"], ""),
        (["--player", "Club", "--exact"], ""),
        (["--player", "CLUB  peña", "--event", "Winter Cup", "--exact"], "11"),
        (["--tag", "date=2026-12-19"], "11"),
        (["--tag", "Round=Round 2", "--tag", "round=3"], "23"),
        (["--tag", "Result=0–1"], "2"),
        (["--tag", "Event="], "3"),
        (["--min-plies", "5"], "121"),
        (["--max-plies", "2"], "3"),
        (["--since", "2025-06", "--white", "Club", "--invert"], "3"),
        (["--sort", "Date"], "3211"),
        (["--sort", "-Date", "--limit", "3"], "112"),
        (["--sort", "-Event"], "1123"),
        (["--sort", "white,-Round"], "3211"),
        (["--limit", "0"], ""),
    ],
)
def test_each_condition_selects_its_games(flags, found):
    assert rounds(*flags) == found


def test_valid_and_invalid_divide_the_games():
    text = '[Round "1"] d4 d5 * [Round "2"] d4 g1 *'
    assert [rounds(flag, text=text) for flag in ("--valid", "--invalid")] == ["1", "2"]


def test_rounds_and_numbers_are_sorted_by_value():
    order = ["Round 2", "2.2", "2.10", "10", "Semi-final", "Final", "?"]
    games = [abandekit.Record({"Round": name}) for name in reversed(order)]
    assert [game.tags["Round"] for game in abandekit.find(games, sort="round")] == order
    order = ["-3", "9.25", "9.5", "010", "1200", "Ärger 9", "arger 10", "B", ""]
    games = [abandekit.Record({"Elo": name}) for name in reversed(order)]
    assert [game.tags["Elo"] for game in abandekit.find(games, sort=["Elo"])] == order


def test_strip_removes_annotations():
    assert run("find", "-", "--strip", "comments", stdin="d4! {good} *").stdout == "d4! *\n"


def test_one_note_counts_the_games_that_are_left_out_for_their_dates():
    text = ARCHIVE + "\nd4 *"
    with collected_notes() as notes:
        assert len(list(abandekit.find(abandekit.parse(text), since="2025-06"))) == 3
    assert [note.text for note in notes] == [
        "2 games left out, because the date is missing, too vague or ambiguous"
    ]
    assert run("find", "-", "--since", "2025-06", stdin=text).stderr.count(notes[0].text) == 1


def test_two_names_must_match_different_players():
    text = '[Round "1"] [White "Red Blue"] [Black "Green"] d4 * [Round "2"] [White "Blue"] [Black "Red"] d4'
    assert rounds("--player", "Red", "--player", "Blue", text=text) == "2"


def test_an_opening_under_symmetry():
    assert [rounds("--opening", "d4 d3 c3", *flag) for flag in ([], ["--symmetric"])] == ["", "121"]
    assert rounds("--opening", "d4 d3 d5", "--symmetric") == rounds("--opening", "z9", "--symmetric") == ""


def automorphisms(board, cells):
    """Return every relabelling of `cells` that keeps all links. They are found by search, not from the geometry."""
    linked = {cell: set() for cell in cells}
    for first, second in board.links(cells):
        linked[first].add(second)
        linked[second].add(first)
    order = [cells[0]]
    for cell in order:
        order += sorted(linked[cell] - set(order))

    def extend(images):
        if len(images) == len(order):
            yield images
            return
        cell = order[len(images)]
        known = {images[other] for other in linked[cell] if other in images}
        taken = set(images.values())
        for image in cells:
            if (
                image not in taken
                and len(linked[image]) == len(linked[cell])
                and linked[image] & taken == known
            ):
                yield from extend(images | {cell: image})

    return list(extend({}))


@pytest.mark.parametrize(("variant", "count"), list(zip(VARIANTS, [12, 8, 2, 12, 12], strict=True)))
def test_a_position_is_found_under_every_symmetry_and_no_other_is(variant, count):
    game, name = variant
    record = played_record(4, game, name, Round="1")
    position = after(record.moves[:12], board=name, game=game)
    board = variant_in(position).board
    patch = [f"{q},{r}" for q in range(-5, 6) for r in range(-5, 6) if abs(q + r) <= 5]
    symmetries = automorphisms(board, patch if name == "libre" else list(board.places))
    assert len(symmetries) == count
    for images in symmetries:
        stacks = [f"{images[cell]}:{stack}" for cell, stack in position.stacks.items()]
        assert rounds("--position", " ".join(stacks), text=abandekit.dumps(record)) == "1"
    other_colours = " ".join(stacks).translate(str.maketrans("BW", "WB"))
    assert rounds("--position", other_colours, text=abandekit.dumps(record)) == ""


def test_libre_positions_may_be_shifted_too():
    assert rounds("--position", "7,-3:B 8,-3:W 7,-2:B", text='[Round "1"] [Board "libre"] 0,0 1,0 0,1') == "1"


def test_a_turn_that_breaks_the_snub_boards_links_is_no_symmetry():
    game = '[Round "1"] [Board "snub"] a2 b1'
    assert [rounds("--position", text, text=game) for text in ("a2:B b1:W", "g2:B f1:W")] == ["1", ""]


@pytest.mark.parametrize(
    "flags",
    [
        ["--position", "z9:B"],
        ["--since", "01/02/2026"],
        ["--opening", "hello"],
        ["--result", "2"],
        ["--tag", "Round"],
        ["--limit", "-1"],
        ["--valid", "--invalid"],
        ["--split", "year"],
        ["--strip", "all"],
        ["--min-plies", "3", "--max-plies", "2"],
    ],
)
def test_an_invalid_condition_is_refused(flags):
    assert run("find", "-", *flags, stdin=ARCHIVE).exit_code == 2


def test_an_unreadable_game_is_reported_and_the_others_are_written():
    result = run("find", "-", "--to", "jsonl", stdin="d4 @ *\n\nc3 *")
    assert (result.exit_code, result.stdout) == (1, '{"tags": {}, "moves": ["c3"]}\n')


@pytest.mark.parametrize(
    ("wanted", "found"),
    [("Mueh", "12"), ("Müh", "123"), ("Muh", "13"), ("MU\u0308H Joerg", "12"), ("Mue", "")],
)
def test_an_umlaut_may_be_spelled_out(wanted, found):
    names = enumerate(["Jörg Müh", "Jörg Mueh", "Player Muh"], 1)
    assert (
        rounds("--player", wanted, text="".join(f'[Round "{n}"] [White "{name}"] *\n' for n, name in names))
        == found
    )

import json
import pickle
from importlib.resources import files

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import abandekit
from abandekit import Ply, Record, Variation
from abandekit.notation.grammar import STANDARD_TAGS
from abandekit.records.record import MARKS
from tests.players import VARIANTS, played_record
from tests.support import DATA, one

LOSSLESS = ["agn", "json", "jsonl", "yaml"]
SCHEMA = json.loads(files("abandekit.formats").joinpath("record.schema.json").read_text())

AWKWARD = [
    "{",
    "}",
    "\\",
    '"',
    "\n",
    "\r\n",
    " ",
    "\x85",
    "\u2028",
    "\ufeff",
    "\\u0041",
    "1-0",
    ";",
    "“",
    "No",
    "<<",
    '"]',
]
text = st.lists(
    st.sampled_from([*AWKWARD, '\n[Event "x"]\n', "*\n\n"]) | st.text(max_size=3), max_size=4
).map("".join)
SPELLINGS = {
    "Abande": "d4 d5 h9 d5-d4 a1-g4 pass 0,0 -1,2 1,-1->-1,0",
    "Abeo": "e5 e5+a1 a1+e5 b5xb3 pass",
}


glyphs = st.lists(st.sampled_from(["$0", "$14", "=", "±", "+-", "=+"]), max_size=2).map(tuple)


def lines(moves, depth):
    variations = (
        st.lists(st.builds(Variation, lines(moves, depth - 1), text, text), max_size=2)
        if depth
        else st.just([])
    )
    annotated = st.builds(Ply, moves, st.sampled_from(["", *MARKS]), text, variations.map(tuple), glyphs)
    return st.lists(st.builds(Ply, moves) | annotated, max_size=5).map(tuple)


@st.composite
def records(draw):
    game = draw(st.sampled_from(list(SPELLINGS)))
    names = st.sampled_from(["White", "Event", "Position"]) | text.filter(
        lambda name: name.title() not in STANDARD_TAGS
    )
    tags = draw(st.dictionaries(names, text, max_size=3)) | ({"Game": game} if game == "Abeo" else {})
    claims = draw(
        st.sampled_from([{}, {"Result": "*"}, {"Result": "0-0"}, {"Result": "1-0", "Score": "1:2"}])
    )
    closing = draw(st.sampled_from([{}, {"Result": "0-1"}, {"Score": "3:4"}])) if "Score" in claims else {}
    moves = st.sampled_from(one(SPELLINGS[game], game=game).moves)
    return Record(tags | claims, draw(lines(moves, 2)), draw(text), closing)


@settings(max_examples=15)
@given(records())
def test_writing_then_reading_gives_the_same_record(original):
    check_round_trip([original])


@pytest.mark.slow
@settings(max_examples=120)
@given(st.lists(records(), min_size=1, max_size=3))
def test_writing_then_reading_gives_the_same_list_of_records(originals):
    check_round_trip(originals)


def check_round_trip(originals):
    for format in LOSSLESS:
        written = abandekit.dumps(originals, format)
        again = abandekit.parse(written, format)
        assert again == originals
        assert [list(record.tags) for record in again] == [list(record.tags) for record in originals]
        assert not any(record.problems for record in again)
        assert abandekit.dumps(again, format) == written
    document = json.loads(abandekit.dumps(originals, "json"))
    assert yaml.safe_load(abandekit.dumps(originals, "yaml")) == document
    jsonschema.Draft202012Validator(SCHEMA).validate(document)


@pytest.mark.parametrize("game", [{"moves": [7]}, {"move": []}, {"moves": [{"move": "d4", "mark": "#"}]}])
def test_the_schema_refuses_wrong_shapes(game):
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid({"version": 1, "games": [game]})


@pytest.mark.parametrize("extension", ["agn", "txt", "json", "jsonl", "yaml", "csv", "tsv", "xlsx"])
def test_every_variant_survives_every_file_format(extension, tmp_path):
    originals = [played_record(1, game, board, White="Équipe =1", Round="1.10") for game, board in VARIANTS]
    path = tmp_path / f"games.{extension}"
    assert abandekit.write(originals, path) in ([], ["the order of tags"])
    assert list(abandekit.read(path)) == originals
    # Without its extension, the content tells the format.
    assert list(abandekit.read(path.rename(tmp_path / "games"))) == originals


@pytest.mark.parametrize("side", ["white", "black"])
@pytest.mark.parametrize("game", ["Abande", "Abeo"])
@pytest.mark.parametrize("format", ["agn", "table"])
def test_games_from_a_position_are_numbered_without_warnings(side, game, format):
    record = one(f'[Game "{game}"] [Position "d4:B d5:W e4:B {side}"] c3 c4 b2')
    again = one(abandekit.dumps(record, format))
    assert again == record and not abandekit.validate(again).problems


@pytest.mark.parametrize("path", sorted((DATA / "version-1").glob("games.*")), ids=lambda path: path.name)
def test_files_of_format_version_1_are_read_completely(path):
    annotated, libre, abeo = abandekit.read(path)
    assert annotated.tags["Site"] == 'The "Old" Hall\\\n{2}'
    assert (annotated.plies[4].mark, annotated.plies[3].comment) == ("!?", " a } brace")
    assert annotated.plies[4].variations[0].comment == "or"
    assert [abandekit.validate(record).result for record in (annotated, libre, abeo)] == ["0-1", "0-1", "0-1"]
    assert [annotated, libre, abeo] == list(abandekit.read(path.with_suffix(".json")))


def test_a_first_comment_that_looks_like_json_is_still_agn():
    record = Record({}, one("d4").plies, '"tags": none')
    assert one(abandekit.dumps(record)) == record


def test_a_game_too_large_to_read_again_is_not_written(tmp_path):
    with pytest.raises(abandekit.WriteError, match="1 MiB"):
        abandekit.write(Record(comment="x" * 2**20), tmp_path / "large.agn")
    assert not list(tmp_path.iterdir())


def test_records_and_positions_can_be_pickled():
    record = pickle.loads(pickle.dumps(one("d4 g1")))
    report = abandekit.validate(record)
    assert (report.problems[0].column, pickle.loads(pickle.dumps(report.position))) == (4, report.position)


def test_a_record_that_lost_text_in_reading_is_not_written():
    with pytest.raises(abandekit.WriteError, match="never closed"):
        abandekit.dumps(abandekit.parse("d4 {open"))
    assert abandekit.dumps(abandekit.parse("d4 ? e4")) == "d4 1. ? e4 *\n"


@pytest.mark.parametrize("format", [*LOSSLESS, "table", "csv", "abstractplay"])
@pytest.mark.parametrize(
    "text",
    [
        "; smudged",
        "% x",
        "{x}",
        "1-0",
        "*",
        "7.",
        "!",
        "(",
        "words here",
        "White: A",
        "d?",
        "-",
        "=",
        ">",
        ",",
    ],
)
def test_an_unreadable_move_is_still_unreadable_after_a_round_trip(text, format):
    for moves in ([text], ["d4", text], ["d4", text, "d5"]):
        record = one(json.dumps({"tags": {"Round": "1"}, "moves": moves}))
        again = one(abandekit.dumps(record, format), format)
        assert [move.kind for move in again.moves] == [move.kind for move in record.moves]
        assert not abandekit.validate(again).valid


@pytest.mark.parametrize(
    ("text", "format"),
    [("d4 d5 (g1)", "table"), ('[Score "x"] d4', "abstractplay"), ('[Result " "] d4', "csv")],
)
def test_a_format_that_would_lose_a_games_only_error_refuses_it(text, format):
    with pytest.raises(abandekit.WriteError, match="seem valid"):
        abandekit.dumps(one(text), format)

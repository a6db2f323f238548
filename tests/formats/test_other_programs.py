"""Abstract Play and Ludii."""

import json

import jsonschema
import pytest

import abandekit
from tests.support import DATA, RULEBOOK, codes, one, outside, run, run_json, texts

SAMPLES = DATA / "abstract-play"
FILES = [path for path in sorted(SAMPLES.iterdir()) if "state" not in path.name]


def site_records(path):
    loaded = json.loads(path.read_text())
    return [
        game
        for game in (loaded if isinstance(loaded, list) else [loaded])
        if game["header"]["game"]["name"] == "Abande"
    ]


def changed(**game):
    (record,) = site_records(SAMPLES / "record-hex.json")
    record["header"]["game"] |= game
    return record


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_samples_give_their_headers_and_survive_agn(path):
    records = abandekit.parse(abandekit.dumps(abandekit.read(path), "agn"))
    written = json.loads(abandekit.dumps(records, "abstractplay"))
    for record, original, again in zip(records, site_records(path), written, strict=True):
        black, white = original["header"]["players"]
        report = abandekit.validate(record)
        assert (report.problems, report.score) == ([], (white["score"], black["score"]))
        assert (
            report.result
            == {(1, 0): "1-0", (0, 1): "0-1", (1, 1): "1/2-1/2"}[white["result"], black["result"]]
        )
        assert [player | {"is_ai": False} for player in again["header"]["players"]] == [black, white]
        assert again["moves"] == [
            [m if isinstance(m, str) else m["move"] for m in pair] for pair in original["moves"]
        ]
    assert abandekit.parse(json.dumps(written)) == records == list(abandekit.read(path))


def test_other_games_are_skipped_and_counted():
    status, report = run_json("validate", SAMPLES / "player-download.json")
    assert (status, report["summary"]) == (0, {"games": 7, "valid": 7, "invalid": 0, "skipped": 2})


def test_saved_states():
    state = json.loads((SAMPLES / "state-hex.json").read_text())
    assert texts(one(json.dumps(state)).moves) == RULEBOOK[:16]
    state |= {"gameover": True, "winner": [2], "stack": [*state["stack"], {"lastmove": "resign"}]}
    assert one(json.dumps(state)).tags == {"Result": "1-0", "Board": "hex", "Termination": "resignation"}


@pytest.mark.parametrize(
    ("variants", "board"),
    [
        ([], "square"),
        (["Plateau\u202f: Hexagonal"], "hex"),
        (["[FR]Board: Snub Square"], "snub"),
        (["[IT] Default board"], "square"),
        (["Дошка: шестикутна"], "hex"),
    ],
)
def test_translated_boards(variants, board):
    assert one(json.dumps(changed(variants=variants)), board="libre").tags["Board"] == board


@pytest.mark.parametrize(
    ("record", "code"),
    [
        (changed(variants=["Board: Round"]), "bad-tag"),
        (changed() | {"moves": [["d4", None], ["d5", "e4"]]}, "syntax"),
        (changed() | {"moves": "d4"}, "syntax"),
        ({"header": {"game": {"name": "Abande"}}}, "syntax"),
    ],
)
def test_malformed_site_records_give_a_problem(record, code):
    assert codes(one(json.dumps(record))) == [code]


def test_an_abandoned_game():
    record = changed() | {"moves": [["d4", "abandoned"]]}
    for player in record["header"]["players"]:
        player["result"] = 0
    assert one(json.dumps(record)).tags.items() >= {("Result", "0-0"), ("Termination", "abandoned")}


def test_what_we_write_passes_the_sites_schema():
    schema = json.loads(outside("abstract-play-record.schema.json").read_text())
    records = [
        *abandekit.read(SAMPLES),
        *abandekit.parse('d4 * [Date "25.12.2026"] [Termination "time"] 0-1'),
    ]
    for record in json.loads(abandekit.dumps(records, "abstractplay")):
        jsonschema.Draft7Validator(schema).validate(record)


def test_what_the_sites_format_cannot_store_is_reported():
    result = run("convert", "-", "--to", "abstractplay", stdin='[Hall "2"] d4! {x} (c3)')
    assert "comments, variations, the tag Hall and marks" in result.stderr
    assert run("convert", "-", "--to", "abstractplay", stdin='[Game "Abeo"] e5').exit_code == 2


def test_written_records_are_safe_for_the_sites_rating_program():
    unfinished, unrated, finished = json.loads(
        abandekit.dumps(
            abandekit.parse(f'd4 * [unrated "true"] d4 1-0 [Event "Cup"] {" ".join(RULEBOOK)}'),
            "abstractplay",
        )
    )
    assert [game["header"].get("unrated") for game in (unfinished, unrated, finished)] == [True, True, None]
    assert [player["result"] for player in finished["header"]["players"]] == [0, 1]
    assert (
        finished["header"]["round"]
        and finished["header"]["site"]["gameid"] != unrated["header"]["site"]["gameid"]
    )
    with pytest.raises(abandekit.WriteError, match="ply 4"):
        abandekit.dumps(one("0,0 1,0 0,1 1,0->0,0", board="libre"), "abstractplay")


def test_a_trial_that_ludii_saved():
    (record,) = abandekit.read(outside("ludii-trial.trl"))
    report = abandekit.validate(record)
    assert (report.problems, report.score, report.result, record.tags["Score"]) == (
        [],
        (10, 11),
        "0-1",
        "10:11",
    )


def trial(*moves):
    lines = [f"Move=[Move:mover={mover},from={a},to={b},actions=[Add:type=Cell]]" for mover, a, b in moves]
    return "\n".join(["game=games/Abande.lud", *lines, "winner=-1"])


def test_ludii_cell_numbers_and_malformed_moves():
    assert texts(one(trial((1, 18, 18), (2, 0, 0), (1, 36, 4))).moves) == ["d4", "a1", "g4-b1"]
    for broken in (
        trial((1, 18, 18), (1, 19, 19)),
        trial((1, 18, 18), (2, 37, 37)),
        trial((1, 1, 1), (2, 2, 2))[:-15],
    ):
        assert [(problem.code, problem.line) for problem in one(broken).problems] == [("syntax", 3)]

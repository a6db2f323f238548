import json
from pathlib import Path

import pytest

from abandekit.formats import workers
from abandekit.formats.source import Source
from abandekit.records.origin import ReadOptions
from tests.support import DATA, run, run_json

EXPECTED = {
    f"{folder}/{name}": expected
    for folder in ("inputs", "cases")
    for name, expected in json.loads((DATA / folder / "expected.json").read_text(encoding="utf-8")).items()
}


def assert_holds(actual, expected):
    if isinstance(expected, dict):
        for key, value in expected.items():
            # All the errors are listed, but only those warnings that must be present.
            has_more_warnings = (
                key == "problems"
                and value
                and all(problem["severity"] == "warning" for problem in actual[key])
            )
            assert_holds(actual[key][: len(value)] if has_more_warnings else actual[key], value)
    elif isinstance(expected, list):
        for actual_item, expected_item in zip(actual, expected, strict=True):
            assert_holds(actual_item, expected_item)
    else:
        assert actual == expected


@pytest.mark.parametrize("name", EXPECTED)
def test_records_as_people_write_them(name):
    status, report = run_json("validate", DATA / name)
    expected = EXPECTED[name]
    assert_holds(
        report | {"exit": status}, {key: expected[key] for key in ("exit", "games") if key in expected}
    )
    for text in expected.get("keeps", []):
        assert text in run("convert", DATA / name).stdout
    table = run_json("standings", DATA / name, "--tiebreaks", "score-difference")[1]
    found = {
        "points": {row["player"]: row["points"] for row in table["standings"]},
        "difference": {row["player"]: row["tiebreaks"]["score-difference"] for row in table["standings"]},
        "warnings": len(table["warnings"]),
    }
    assert all(found[key] == expected[key] for key in found.keys() & expected.keys()), found


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    text = "d4 *\n" * 50 + "[White “Peña Sør”]\n\nd4 1. d5 g1 ½-½\n"
    _, report = run_json("validate", "-", stdin=text.replace("\n", line_end).encode(encoding))
    last = report["games"][-1]
    assert (last["tags"]["White"], last["problems"][0]["line"], last["problems"][0]["column"]) == (
        "Peña Sør",
        53,
        10,
    )


def test_options_override_what_is_detected():
    _, report = run_json("validate", "-", "--encoding", "koi8-r", stdin='[White "Клуб"] d4'.encode("koi8-r"))
    assert report["games"][0]["tags"] == {"White": "Клуб"}
    assert run("validate", "-", "--from", "agn", stdin='{"moves": "x"} d4').exit_code == 0
    assert [run("validate", "-", *flags, stdin="e5+a1").exit_code for flags in ([], ["--rules", "abeo"])] == [
        1,
        0,
    ]
    assert [run("validate", "-", *flags, stdin="d4 1-0").exit_code for flags in ([], ["--strict"])] == [0, 1]


def test_a_folder_is_read_in_order_and_one_bad_file_does_not_stop_the_others(workspace):
    files = {
        "r10.agn": b"d4",
        "r2.AGN": b"d4",
        "sub/r3.yml": b"moves: d4",
        "bad.xlsx": b"PK\x03\x04",
        "a.png": b"",
    }
    files |= {".hidden.agn": b"@", "~$lock.xlsx": b"@"}
    for name, content in files.items():
        Path("in", name).parent.mkdir(exist_ok=True)
        Path("in", name).write_bytes(content)
    result = run("validate", "in", "missing.agn", "--format", "json")
    report = json.loads(result.stdout)
    assert [Path(game["file"]) for game in report["games"]] == [
        Path("in", name) for name in ("r2.AGN", "r10.agn", "sub/r3.yml")
    ]
    assert [Path(entry["file"]) for entry in report["unreadable"]] == [
        Path("in/bad.xlsx"),
        Path("missing.agn"),
    ]
    assert result.exit_code == 2 and str(Path("in/a.png")) in result.stderr


def test_users_text_cannot_steer_the_terminal():
    text = (
        '[White "\\u001b[2J\\u202e\\u009b"] [Black "b"] [Termination "time"] d4 {\x1b[31m'
        + "x" * 200
        + "} g1 1-0"
    )
    for command in ("validate", "repair", "show", "standings", "convert"):
        assert not set(run(command, "-", stdin=text).output) & {"\x1b", "\x9b"}


@pytest.mark.parametrize("format", ["text", "json"])
def test_workers_give_the_same_output_within_one_file(format, workspace, monkeypatch):
    game = Path("records/rulebook-game.agn").read_text()
    Path("large.agn").write_text(
        "\n".join(game.replace("c6 ", "c5 ") if n % 97 == 0 else game for n in range(3000))
    )
    Path("deep.agn").write_text(game * 400 + "d4 " + "(d4 " * 70 + "\n" + game * 900)
    started = []
    in_workers = workers.in_processes
    monkeypatch.setattr(
        workers, "in_processes", lambda *arguments: started.append(1) or in_workers(*arguments)
    )
    run("validate", "records", "--jobs", 2)
    assert not started
    alone, together = (
        run("validate", "large.agn", "deep.agn", "records", "--format", format, "--jobs", jobs)
        for jobs in (1, 2)
    )
    assert (alone.stdout, alone.stderr, alone.exit_code) == (together.stdout, together.stderr, 2)
    assert started == [1] and "2911" in alone.stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["BM Grün - Ñ\nd4", "MZ {€} d4", '[White "é"] d4 {\x1a}', "d4 {½ – ß}"])
def test_the_encoding_is_detected_whatever_the_text_looks_like(text, encoding):
    assert Source("a.agn", text.encode(encoding), ReadOptions()).text() == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_damaged_file_with_a_byte_order_mark_is_not_taken_for_windows_1252(encoding):
    result = run("validate", "-", stdin="d4 d5".encode(encoding) + b"\xe9")
    assert result.exit_code == 2 and "--encoding" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_byte_order_mark_gets_advice_that_works(encoding):
    content = '[White "Grün"] d4'.encode(encoding)
    assert "set --encoding to utf-16-le or utf-16-be" in run("validate", "-", stdin=content).stderr
    assert run("validate", "-", "--encoding", encoding, stdin=content).exit_code == 0


def test_windows_1252_is_named_with_the_line_that_caused_it():
    content = '[White "Peña"]\nd4 {'.encode() + b"\x96}"
    assert "read as Windows-1252, because line 2 is not UTF-8" in run("validate", "-", stdin=content).stderr
    assert run("validate", "-", "--encoding", "cp1252", stdin=content).stderr == ""
    assert "line 2 is not valid utf-8" in run("validate", "-", "--encoding", "utf8", stdin=content).stderr


@pytest.mark.parametrize(
    ("text", "helps"),
    [
        ("d4 a1 d5", True),
        ("d4 ? d5", True),
        ("d4 d5 (a1)", False),
        ('[Result "x"] d4', False),
        ("d4 {open", False),
    ],
)
def test_the_pointer_to_repair_appears_only_where_it_can_help(text, helps):
    result = run("validate", "-", "--board", "square", stdin=text)
    assert result.exit_code == 1 and ("abandekit repair - --board square" in result.stdout) == helps

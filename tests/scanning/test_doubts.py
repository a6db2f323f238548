"""Records with open doubts. These tests need neither photos nor the extra `scan`."""

import json
import shutil
import subprocess
import sys

import pytest

import abandekit
from abandekit.formats.catalog import WRITABLE
from abandekit.formats.documents.mapping import game_value
from abandekit.hosting.in_browser import BrowserService
from abandekit.scanning import scan
from abandekit.scanning.answers import Answers
from abandekit.workbench.service import Service
from tests.support import RECORDS, RULEBOOK, codes, one, paths_in, run

# This is how release 0.6.0 stores a scanned game, so later releases must understand it.
SCANNED = abandekit.Record.from_moves(
    RULEBOOK,
    {"Round": "2", "Table": "1", "White": "Player A", "Black": "Player D", "Result": "1-0", "Score": "14:13"}
    | {"ScanDoubts": "20=a1/a2 31=a4-a3", "ScanAnswers": "2=d5 score=14:13", "ScanPhotos": "r-0123abcd.jpg"},
)


@pytest.fixture
def event(tmp_path):
    folder = shutil.copytree(RECORDS / "autumn-open", tmp_path / "open")
    abandekit.pair(folder)
    abandekit.write(SCANNED, folder / "scanned.agn")
    (folder / "photos").mkdir()
    (folder / "photos" / "r-0123abcd.jpg").write_bytes(b"the photo")
    return folder


def first_table(folder):
    return abandekit.event(folder).rounds[2][0]


@pytest.mark.parametrize("format", [name for name in WRITABLE if name not in ("ludii", "abstractplay")])
def test_doubts_survive_every_format_and_give_a_warning(format, tmp_path):
    abandekit.write(SCANNED.without("comments", "marks"), tmp_path / "game", format)
    (record,) = abandekit.read(tmp_path / "game", format=format)
    (problem,) = abandekit.validate(record).problems
    assert (problem.code, problem.severity, problem.ply) == ("open-doubts", "warning", 20)
    assert record.tags == SCANNED.tags


@pytest.mark.parametrize("heading", ["SCANDOUBTS", "Scan Doubts", "scan_doubts"])
def test_doubts_survive_a_retyped_heading(heading):
    assert codes(one(abandekit.dumps(SCANNED, "csv").replace("ScanDoubts", heading), "csv")) == [
        "open-doubts"
    ]


def test_a_damaged_tag_is_still_a_doubt_but_an_empty_tag_is_not():
    assert codes(SCANNED.with_tags(ScanDoubts="ask the players")) == ["open-doubts"]
    assert codes(SCANNED.with_tags(ScanDoubts=" ")) == []


@pytest.mark.parametrize("ruling", [None, "It stands"])
def test_a_game_counts_only_after_its_doubts_are_removed(event, ruling):
    abandekit.write(SCANNED.with_tags(Ruling=ruling), event / "scanned.agn")
    table, (left_out,) = first_table(event), abandekit.standings(abandekit.event(event)).left_out
    assert (table.state, table.result, table.score, left_out.reason) == ("doubtful", "*", None, "doubtful")
    assert "still in doubt" in run("pair", event).stderr
    assert run("edit", event / "scanned.agn", "--unset", "ScanDoubts").exit_code == 0
    assert (first_table(event).result, first_table(event).score) == ("1-0", (14, 13))


@pytest.mark.parametrize("result", ["1-0", "0-1"])
def test_an_entered_result_counts_without_the_doubtful_score_and_moves(event, result):
    assert run("result", event, 2, 1, result).exit_code == 0
    table, (left_out,) = first_table(event), abandekit.standings(abandekit.event(event)).left_out
    assert (table.state, table.result, table.score, table.shown.plies) == ("played", result, None, ())
    assert (left_out.reason, left_out.game_counts, left_out.needs_attention) == ("doubtful", True, True)


def test_photos_are_neither_mentioned_nor_published(event, tmp_path):
    shutil.make_archive(tmp_path / "open", "zip", event)
    assert "jpg" not in run("validate", event).stderr + run("validate", tmp_path / "open.zip").stderr
    for site, options in (("site", []), ("archive", ["--archive"])):
        assert run("publish", event, "-o", tmp_path / site, *options).exit_code == 0
        published = b"".join((tmp_path / site / name).read_bytes() for name in paths_in(tmp_path / site))
        assert b"the photo" not in published and (options or b"0123abcd" not in published)
        assert b"ScanDoubts" in published


def test_a_later_answer_overrides_an_earlier_answer():
    assert (
        str(Answers().adding(["12=D4", "score=14-13", " 12 = d5xd4", "40=c3", "30=END"]))
        == "12=d5-d4 30=end score=14:13"
    )
    assert str(Answers().adding(["30=end", "30=pass", "7=?"])) == "7=? 30=pass"


@pytest.mark.parametrize(
    "word", ["d4", "12", "0=d4", "999=d4", "12=", "12=hello", "1=end", "score=many", "²=d4"]
)
def test_a_malformed_answer_is_refused(word):
    with pytest.raises(abandekit.AbandekitError, match="such as"):
        Answers().adding([word])


def test_without_the_extra_scan_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(scan, "find_spec", lambda name: name != "onnxruntime")
    result = run("scan", "a.jpg")
    assert result.exit_code == 2 and 'pip install ".[scan]"' in result.stderr


def test_other_commands_do_not_load_the_extra():
    code = "import abandekit, sys; abandekit.scan; import abandekit.cli.scan, abandekit.workbench.app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "abandekit.scanning.scan" in loaded and not {"cv2", "onnxruntime", "pypdfium2"} & set(
        loaded.split()
    )


def test_the_bundle_says_that_scanning_needs_the_installed_program(event):
    reply = BrowserService(event).reply("add", json.dumps({"name": "IMG_1.JPG", "content": "AAAA"}))
    assert "needs the installed program" in json.loads(reply)["error"]


def test_doubts_can_be_answered_without_the_photos(event):
    game = game_value(SCANNED.with_tags(ScanPhotos=None))
    for answer, shown in (
        ("", "What is White&#39;s move 10?"),
        ("20=a2", "1 doubt left"),
        ("31=end", "All doubts"),
    ):
        panel = Service(event).answer("question", json.dumps({"game": game, "answer": answer}))
        game = panel["action"]["game"]
        assert shown in panel["markup"]
    assert game["moves"] == [*RULEBOOK[:19], "a2", *RULEBOOK[20:30]] and "ScanDoubts" not in game["tags"]

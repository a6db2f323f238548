"""The guards, and what the server refuses."""

import gzip
import json
import sys
from pathlib import Path
from urllib.parse import quote

import pytest

import abandekit
from tests.support import RULEBOOK, run, texts, zipped
from tests.workbench.served import Served, game_of

HAS_LINKS = sys.platform != "win32"
with_links = pytest.mark.skipif(
    not HAS_LINKS, reason="links need a privilege on Windows, and Wine makes none"
)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    top = tmp_path_factory.mktemp("top")
    (top / "event").mkdir()
    (top / "secret.agn").write_text('[White "Secret"] d4')
    (top / "event" / "a.agn").write_text("d4")
    if HAS_LINKS:
        (top / "event" / "link.agn").symlink_to(top / "secret.agn")
        (top / "event" / "up").symlink_to(top)
        (top / "event" / "site").symlink_to(top)
    with Served(top / "event") as served:
        yield served
    assert sorted(path.name for path in top.iterdir()) == ["event", "secret.agn"]
    assert (top / "secret.agn").read_text() == '[White "Secret"] d4'


def test_only_the_right_key_host_and_origin_get_through(served):
    own = f"http://{served.url.netloc}"
    assert served.url.hostname == "127.0.0.1" and len(served.url.path) > 30
    assert served.ask("api/folder", headers={"Origin": own})[0] == 200
    refused = [
        served.ask("/"),
        served.ask("/api/folder"),
        served.ask(served.url.path[:-2] + "/api/folder"),
        served.ask("api/folder", headers={"Host": f"other.invalid:{served.url.port}"}),
        served.ask("api/game", {"game": game_of(["d4"])}, {"Origin": "http://other.invalid"}),
        served.ask("api/game", {"game": game_of(["d4"])}, {"Origin": "null"}),
    ]
    assert {status for status, _ in refused} == {403}


@pytest.mark.parametrize(
    "file",
    [
        "../secret.agn",
        "{top}/secret.agn",
        "a.agn/../../secret.agn",
        pytest.param("link.agn", marks=with_links),
        pytest.param("up/secret.agn", marks=with_links),
        pytest.param(
            "..\\secret.agn", marks=pytest.mark.skipif(sys.platform != "win32", reason="no path elsewhere")
        ),
    ],
)
def test_no_path_leads_out_of_the_folder(served, file):
    file = file.format(top=served.folder.parent)
    answers = [
        served.ask(f"api/game?file={file}&index=1"),
        served.ask(f"api/text?file={file}"),
        served.ask(f"site/{file}"),
        served.ask("api/game", {"game": game_of(["c3"]), "stored": {"file": file, "index": 1}}),
        served.ask("api/repair", {"game": game_of(["c3"]), "against": {"file": file, "index": 1}}),
        served.ask("api/text", {"file": file, "version": "", "text": "c3"}),
    ]
    assert {status for status, _ in answers} == {404} and "Secret" not in str(
        [answers, served.ask("api/folder")]
    )


@with_links
def test_publishing_does_not_follow_a_link(served):
    with served.open("api/publish", {}) as response:
        assert "holds a link" in json.loads(response.readlines()[-1])["error"]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("api/nothing", None, 404),
        ("api/game?file=a.agn&index=2", None, 404),
        ("api/game?file=a%00.agn&index=1", None, 404),
        ("api/game?file=a.agn&index=x", None, 422),
        ("api/judge", b"{", 422),
        ("api/judge", b"[" * 100_000, 400),
        ("api/judge", {"game": {"moves": "d4"}}, 422),
        ("api/judge", {"game": game_of(["d4"]), "at": [0, 0, 0]}, 422),
        ("api/judge", {"game": game_of(["\ud800"])}, 422),
        ("api/download", {"game": game_of(["d4"]), "what": "record", "format": "pgn"}, 422),
        ("api/files?name=a.png", b"\x89PNG", 422),
        ("api/files?name=a.agn", b"d4 " + b"(d4 " * 70, 422),
    ],
    ids=range(12),
)
def test_bad_requests_get_a_reason(served, path, body, status):
    answer = served.ask(path, body)
    assert answer[0] == status and answer[1]["error"]


def test_a_request_past_a_limit_is_refused_before_it_is_read(served):
    for path, size in (("api/files", 2**30 + 1), ("api/judge", 2**24)):
        status, answer = served.ask(path, b"", {"Content-Length": str(size)})
        assert status == 413 and "past the limit" in answer["error"]


def test_an_upload_replaces_nothing_and_stays_in_the_folder(empty):
    names = ["a.agn", "a.agn", "../../.b<.agn", "", "c"]
    contents = [b"d4", b"c3", b"d4", b"White,Black,Result\nA,B,1-0", gzip.compress(b"d4")]
    files = [
        empty.ask(f"api/files?name={name}", content)[1]["file"]
        for name, content in zip(names, contents, strict=True)
    ]
    assert (
        files == ["a.agn", "a-2.agn", "b_.agn", "pasted.csv", "c.gz"]
        and (empty.folder / "a.agn").read_text() == "d4"
    )


def test_a_game_is_found_again_when_another_is_put_above_it(empty):
    (empty.folder / "a.agn").write_text("D4 *\n")
    stored = empty.ask("api/game?file=a.agn&index=1")[1]["stored"]
    (empty.folder / "a.agn").write_text("c3 *\nD4 *\n")
    assert (
        empty.ask("api/game", {"game": game_of(["d4", "smudged"]), "stored": stored})[1]["stored"]["index"]
        == 2
    )
    assert (empty.folder / "a.agn").read_text() == "c3 *\nD4 ? {smudged} *\n"


def test_a_repeated_first_saving_makes_one_file(empty):
    for plies in (2, 3):
        empty.ask("api/game", {"game": game_of(RULEBOOK[:plies]), "draft": "one"})
    assert [path.read_text() for path in empty.folder.iterdir()] == ["d4 1. d5 e4 *\n"]


def test_a_missing_folder_and_a_taken_port(served):
    assert "is not a folder" in run("serve", served.folder / "a.agn").stderr
    assert "may be in use" in run("serve", served.folder, "--port", served.url.port).stderr


@pytest.mark.parametrize(
    ("later", "is_found"),
    [
        ('[White "C"] c3 *\n[White "A"] d4 e4 *', True),
        ('[White "Renamed"] d4 *', True),
        ('[White "C"] c3 *', False),
        ('[White "A"] c3 *\n[White "A"] c4 *', False),
    ],
)
def test_a_conflict_offers_only_the_same_game_to_be_replaced(empty, later, is_found):
    (empty.folder / "a.agn").write_text('[White "A"] d4 *\n[White "C"] c3 *')
    stored = empty.ask("api/game?file=a.agn&index=1")[1]["stored"]
    (empty.folder / "a.agn").write_text(later)
    status, answer = empty.ask("api/game", {"game": game_of(["d4", "d5"], White="A"), "stored": stored})
    assert (status, "stored" in answer) == (409, is_found)


def test_a_saving_whose_answer_was_lost_is_no_conflict(empty):
    (empty.folder / "a.agn").write_text("d4")
    stored, first = empty.ask("api/game?file=a.agn&index=1")[1]["stored"], game_of(RULEBOOK[:2])
    empty.ask("api/game", {"game": first, "stored": stored})
    assert (
        empty.ask("api/game", {"game": game_of(RULEBOOK[:3]), "stored": stored, "unanswered": first})[0]
        == 200
    )


def test_a_typed_variation_must_have_the_number_of_the_selected_move(served):
    typed = {"game": game_of(RULEBOOK[:4]), "text": "(1... c4)"}
    assert [served.ask("api/typed", typed | {"at": [index]})[0] for index in (2, 3)] == [200, 422]


def test_scripts_and_styles_have_their_types_whatever_the_system_says(tmp_path):
    as_a_registry_may = (
        "import mimetypes, abandekit.__main__\n"
        "for extension in ('.js', '.css'): mimetypes.add_type('text/plain', extension)\n"
        "abandekit.__main__.main()"
    )
    with Served(tmp_path, [sys.executable, "-c", as_a_registry_may]) as served:
        for name, media_type in (("main.js", "text/javascript"), ("workbench.css", "text/css")):
            with served.open(f"workbench/static/{name}") as response:
                assert response.headers.get_content_type() == media_type


def test_a_published_site_is_served_and_its_games_are_not_counted_again(cup):
    with cup.open("api/publish", {}) as response:
        assert "result" in json.loads(response.readlines()[-1])
    pages = [path.relative_to(cup.folder).as_posix() for path in cup.folder.glob("site/*/*.html")]
    with cup.open(pages[0]) as response:
        assert (response.status, response.headers.get_content_type()) == (200, "text/html")
    assert len(cup.ask("api/folder")[1]["games"]) == 15


@pytest.mark.parametrize("name", ["round 1/a.agn", "round 1/b.zip/inner/a.agn"])
def test_a_game_in_a_subfolder_is_opened_and_saved_under_its_listed_name(empty, name):
    (empty.folder / "round 1").mkdir()
    if ".zip" in name:
        (empty.folder / "round 1" / "b.zip").write_bytes(zipped({"inner/a.agn": "d4"}))
    else:
        (empty.folder / name).write_text("d4")
    (listed,) = empty.ask("api/folder")[1]["games"]
    assert Path(listed["file"]) == Path(name)
    status, opened = empty.ask(f"api/game?file={quote(listed['file'])}&index=1")
    assert status == 200 and opened["stored"]["file"] == listed["file"]
    assert empty.ask("api/game", {"game": game_of(["d4", "d5"]), "stored": opened["stored"]})[0] == 200
    assert [texts(record.moves) for record in abandekit.read(empty.folder)] == [["d4", "d5"]]

"""The guards, and what the server refuses."""

import json
import sys

import pytest

from tests.support import RULEBOOK, run
from tests.workbench.served import Served, game_of, upload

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
    origin = f"http://{served.url.netloc}"
    assert served.url.hostname == "127.0.0.1" and len(served.url.path) > 30
    assert served.ask("api/look", {}, headers={"Origin": origin})[0] == 200
    refused = [
        served.ask("/", {}),
        served.ask("/api/look", {}),
        served.ask(served.url.path[:-2] + "/api/look", {}),
        served.ask("api/look", {}, headers={"Host": f"other.invalid:{served.url.port}"}),
        served.ask("api/save", {"game": game_of(["d4"])}, {"Origin": "http://other.invalid"}),
        served.ask("api/save", {"game": game_of(["d4"])}, {"Origin": "null"}),
    ]
    assert {status for status, _ in refused} == {403}
    with served.open("/an-old-key/") as page:
        assert page.read().startswith(b"This address is out of date")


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
    stored = {"file": file, "index": 1}
    answers = [
        served.ask("api/text", {"file": file}),
        served.ask(f"site/{file}"),
        served.ask("api/save", {"game": game_of(["c3"]), "stored": stored}),
        served.ask("api/save_text", {"file": file, "version": "", "text": "c3"}),
        served.ask("api/remove_file", {"file": file}),
        served.ask("api/remove_game", stored),
        served.ask("api/add", upload("a.agn", b"c3", replaces=file)),
    ]
    assert {status for status, _ in answers} == {404}
    assert "no such file" in served.ask("api/watch", {"stored": stored})[1]["gone"]
    with served.open("api/repair", {"game": game_of(["c3"]), "against": stored}) as response:
        assert "no such file" in json.loads(response.readlines()[-1])["error"]
    assert "Secret" not in str([answers, served.ask("api/look", {})])


@with_links
def test_publishing_does_not_follow_a_link(served):
    with served.open("api/publish", {}) as response:
        assert "contains a link" in json.loads(response.readlines()[-1])["error"]


def acting(game, at=(-1,), do="show"):
    return {"entry": {"game": game, "at": at}, "action": {"do": do}}


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("api/nothing", {}, 404),
        ("api/text", {"file": "a\0.agn"}, 404),
        ("api/watch", {"stored": {"file": "a.agn", "index": "x"}}, 422),
        ("api/act", b"{", 422),
        ("api/act", b"[" * 100_000, 422),
        ("api/act", acting({"moves": "d4"}), 422),
        ("api/act", acting({"moves": [{"move": "d4", "variations": 3}]}), 422),
        ("api/act", acting(game_of(["d4"]), at=[0, 0, 0]), 422),
        ("api/act", acting(game_of(["\ud800"])), 422),
        ("api/act", acting(game_of(["d4"]), do="fly"), 422),
        ("api/download", {"entry": {"game": game_of(["d4"])}, "what": "record", "format": "pgn"}, 422),
        ("api/add", upload("a.exe", b"\x89PNG"), 422),
        ("api/add", upload("a.agn", b"d4 " + b"(d4 " * 70), 422),
    ],
    ids=range(13),
)
def test_bad_requests_get_a_reason(served, path, body, status):
    answer = served.ask(path, body)
    assert answer[0] == status and answer[1]["error"]


def test_a_request_past_a_limit_is_refused_before_it_is_read(served):
    for path, size in (("api/add", 2**27), ("api/act", 2**24)):
        status, answer = served.ask(path, b"", {"Content-Length": str(size)})
        assert status == 413 and "past the limit" in answer["error"]


def test_a_missing_folder_and_a_taken_port(served):
    assert "is not a folder" in run("serve", served.folder / "a.agn").stderr
    assert "may be in use" in run("serve", served.folder, "--port", served.url.port).stderr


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


@pytest.mark.slow
def test_a_published_site_is_served_and_its_games_are_not_counted_again(cup):
    with cup.open("api/publish", {}) as response:
        assert "result" in json.loads(response.readlines()[-1])
    pages = [path.relative_to(cup.folder).as_posix() for path in cup.folder.glob("site/*/*.html")]
    with cup.open(pages[0]) as response:
        assert (response.status, response.headers.get_content_type()) == (200, "text/html")
    assert "15 games" in cup.ask("api/look", {})[1]["regions"]["tally"]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without letting it clean up")
def test_stopping_the_server_during_a_long_call_prints_no_traceback(tmp_path):
    served = Served(tmp_path)
    request = json.dumps({"game": {"moves": RULEBOOK[:20]}, "repeats": 3})
    with served.open("api/analyse", request.encode()) as response:
        assert any(b"done" in line for line in response)
        served.process.terminate()
        assert "Traceback" not in served.process.communicate(timeout=30)[1]

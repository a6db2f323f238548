"""The command `bundle`, and the bundle's service, tested without a browser."""

import base64
import json
import shutil
import sys
from email.message import EmailMessage

import pytest

import abandekit
from abandekit.hosting.in_browser import IN_A_BROWSER, BrowserService
from abandekit.workbench.capabilities import INSTALLED
from abandekit.workbench.regions import whole_page
from tests.support import RECORDS, one, paths_in, run, zipped
from tests.workbench.served import game_of, upload


def ask(folder, name, request=None):
    """Return the reply of a bundle's service for this folder. It has either the key `answer` or the key `error`."""
    return json.loads(BrowserService(folder).reply(name, json.dumps(request or {})))


@pytest.mark.slow
def test_the_bundle_is_small_and_has_its_licences(host):
    sizes = [path.stat().st_size for path in host.files.rglob("*") if path.is_file()]
    assert sum(sizes) < 25e6
    licences = next(host.files.glob("*/licences.txt")).read_text().lower()
    assert all(
        name in licences
        for name in ("pyodide", "lark-", "networkx-", "pydantic_core-", "charset_normalizer-")
    )
    assert all(name in licences for name in ("zstd", "expat", "mpdecimal", "libffi", "emscripten", "jiter"))


def test_what_is_missing_is_named_and_nothing_is_replaced(workspace, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "npm is not installed" in run("bundle", "-o", "new").output
    assert "lacks pyodide.mjs" in run("bundle", "-o", "new", "--pyodide", "records").output
    (workspace / "index.html").write_text("The club")
    assert "is not part of a bundle" in run("bundle", "-o", ".").output
    assert not (workspace / "new").exists() and (workspace / "index.html").read_text() == "The club"


def test_a_zipped_folder_counts_its_published_games_once(workspace):
    run("publish", "records/winter-cup", "-o", "records/winter-cup/site")
    shutil.make_archive("cup", "zip", "records", "winter-cup")
    assert len(list(abandekit.read("cup.zip"))) == 15


@pytest.mark.parametrize(("what", "format"), [("diagram", "png"), ("game", "gif")])
def test_png_and_gif_are_not_offered_and_are_refused(what, format, tmp_path):
    for capabilities, is_offered in ((INSTALLED, True), (IN_A_BROWSER, False)):
        page = whole_page("workbench.html", base="", folder_id="", capabilities=capabilities)
        assert (f'value="{what} {format}"' in page) == is_offered
    request = {"entry": {"game": game_of(["d4"])}, "what": what, "format": format}
    assert "Only the installed program" in ask(tmp_path, "download", request)["error"]


def test_a_pdf_is_sent_as_a_page_for_the_print_dialog(tmp_path):
    abandekit.pair(abandekit.event(tmp_path, players=["A", "B"]))
    for call, request, extension in (
        ("download", {"entry": {"game": game_of(["d4"])}, "what": "diagram"}, ".svg"),
        ("download", {"entry": {"game": game_of(["d4"])}, "what": "article"}, ".html"),
        ("printout", {"what": "scoresheets", "round": "1"}, ".html"),
    ):
        answer = ask(tmp_path, call, request | {"format": "pdf"})["answer"]
        assert answer["is_to_print"] and answer["name"].endswith(extension)


def test_a_workbook_is_corrected_in_a_copy_and_the_original_is_kept(tmp_path):
    abandekit.write(
        [one('[White "A"] [Black "B"] d4 1-0'), one('[White "C"] [Black "D"] c3 1-0')], tmp_path / "a.xlsx"
    )
    before = (tmp_path / "a.xlsx").read_bytes()
    assert "answer" in ask(tmp_path, "rename", {"old": "A", "new": "Z"})
    assert [record.tags["White"] for record in abandekit.read(tmp_path)] == ["Z", "C"]
    assert (tmp_path / "a.xlsx.bak").read_bytes() == before


def test_a_file_from_the_browsers_storage_keeps_its_time(tmp_path):
    BrowserService(tmp_path).put("a.agn.bak", b"d4", 1_700_000_000_000)
    assert (tmp_path / "a.agn.bak").stat().st_mtime == 1_700_000_000


def test_without_lxml_an_html_mail_is_refused_and_the_other_files_are_read(tmp_path, monkeypatch):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "club@example.org", "A game"
    mail.set_content("<p>d4 1. d5 e4</p>", subtype="html")
    (tmp_path / "a.eml").write_bytes(bytes(mail))
    (tmp_path / "b.agn").write_text("c3")
    monkeypatch.setitem(sys.modules, "lxml", None)
    assert "Only the installed program" in ask(tmp_path, "add", upload("c.eml", bytes(mail)))["error"]
    regions = ask(tmp_path, "look")["answer"]["regions"]
    assert "a.eml: Only the installed program" in regions["remarks"] and "1 game" in regions["tally"]


def test_a_downloaded_event_is_unpacked_only_into_an_empty_folder(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    shutil.copytree(RECORDS / "winter-cup", first)
    second.mkdir()
    request = upload("event.zip", base64.b64decode(ask(first, "archive")["answer"]["content"]))
    assert "answer" in ask(second, "add", request)
    assert list(abandekit.read(second)) == list(abandekit.read(first)) != []
    assert "whole event" in ask(second, "add", request)["error"]


SETTINGS = "players: [A, B]\n"


@pytest.mark.parametrize(("top", "separator"), [("", "/"), ("Cup/", "/"), ("2026/Cup/", "/"), ("Cup/", "\\")])
def test_a_zip_of_an_event_is_unpacked_and_can_be_undone(top, separator, tmp_path):
    members = {f"{top}event.yaml": SETTINGS, f"{top}round/": "", f"{top}round/a.agn": "d4"}
    members |= {f"__MACOSX/{top}._event.yaml": "\0", f"{top}.DS_Store": "\0", f"{top}.git/HEAD": ""}
    content = zipped({name.replace("/", separator): text for name, text in members.items()})
    service = BrowserService(tmp_path)
    change = service.answer("add", json.dumps(upload("cup.zip", content)))["change"]
    assert paths_in(tmp_path) == ["event.yaml", "round/a.agn"]
    service.answer("reverse", json.dumps({"number": change}))
    assert service.folder.files() == []


def test_names_from_macos_keep_their_accents(tmp_path):
    content = zipped({"event.yaml": SETTINGS, "Mu__ller.agn": "d4"}).replace(b"u__", "u\u0308".encode())
    ask(tmp_path, "add", upload("cup.zip", content))
    assert paths_in(tmp_path) == ["M\u00fcller.agn", "event.yaml"]


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        *(({name: "d4"}, "leads out") for name in ("../a.agn", "b/../../a.agn", "..\\a.agn", "C:a.agn")),
        ({"b/event.yaml": SETTINGS}, "more than one event.yaml"),
        ({"a": "", "a/b.agn": "d4"}, "same name"),
    ],
)
def test_a_zip_that_cannot_be_unpacked_writes_nothing(members, reason, tmp_path):
    (folder := tmp_path / "event").mkdir()
    assert reason in ask(folder, "add", upload("a.zip", zipped({"event.yaml": SETTINGS} | members)))["error"]
    assert paths_in(tmp_path) == []


def test_a_second_event_never_gets_into_the_folder_but_a_zip_of_games_does(tmp_path):
    event = zipped({"Cup/event.yaml": SETTINGS})
    assert "unpack it first" in ask(tmp_path, "add", upload("a.zip", zipped({"b.zip": event})))["error"]
    assert "answer" in ask(tmp_path, "add", upload("a.zip", zipped({"a.agn": "d4"})))
    assert "a new, empty event" in ask(tmp_path, "add", upload("b.zip", event))["error"]
    assert paths_in(tmp_path) == ["a.zip"]

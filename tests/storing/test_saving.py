"""Saving while other programs use a file, into several files at once, and into broken files, zips and mails."""

import gzip
import os
import subprocess
import sys
import threading
import zipfile
from email.message import EmailMessage
from pathlib import Path
from pkgutil import resolve_name

import pytest

import abandekit
from abandekit.storing import saving
from abandekit.support import locks
from tests.support import PROGRAM, RECORDS, run, run_json, zipped

pytestmark = pytest.mark.usefixtures("samples")
on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses a file that is open")


def listing():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("broken-row.csv", "cell E2: another game begins here"),
        ("broken-tag.yaml", "line 2: tags must be a mapping"),
        ("broken-tag-list.yaml", "line 2: tags must be a mapping"),
        ("broken-tags-twice.yaml", "'tags' is given twice"),
    ],
)
def test_a_game_with_a_syntax_error_is_refused_and_the_error_is_shown(name, problem):
    before = listing()
    result = run("edit", name, "--set", "Site=X")
    assert (result.exit_code, listing()) == (2, before) and problem in result.stderr


def test_comments_in_yaml_stay():
    assert run("edit", "comment-in-tags.yaml", "--unset", "Round").exit_code == 0
    assert "Black: Player B # check spelling\n" in Path("comment-in-tags.yaml").read_text()
    abandekit.save(next(abandekit.read("comment-on-block.yaml")).with_variation(3, ["c3"]))
    text = Path("comment-on-block.yaml").read_text()
    assert text == "moves: | # from the sheet\n  d4 1. d5 e4 ; note\n  (1... c3)\n  2. c3 b2\n"
    Path("a.yaml").write_text("tags:\n  White: A\n  Round: 1  # unsure\n  Black: B  # sic\n")
    assert run("edit", "a.yaml", "--unset", "Round", "--set", "Site=Hall").exit_code == 0
    assert Path("a.yaml").read_text() == 'tags:\n  White: A\n  # unsure\n  Black: B  # sic\n  Site: "Hall"\n'


@pytest.mark.parametrize(
    ("name", "editor", "old", "new"),
    [
        ("comment-in-tags.yaml", "document_editor.DocumentEditor", b"check spelling", b""),
        ("unheaded-notes.csv", "cell_editor.SpreadsheetEditor", b"arrived late", b""),
        ("unheaded-notes.csv", "cell_editor.SpreadsheetEditor", b"fee still owed", b"fee owed"),
        ("a.agn", "agn_editor.AgnEditor", b"C3", b"c3"),
        ("a.agn", "agn_editor.AgnEditor", b"Best wishes\n", b""),
    ],
)
def test_the_check_stops_an_editor_that_changes_other_content(name, editor, old, new, monkeypatch):
    Path("a.agn").write_bytes(b'[White "A"]\nd4 d5\nBest wishes\n\n[White "B"]\nC3 *\n')
    editor = resolve_name(f"abandekit.storing.{editor}")
    edited = editor.with_changes
    monkeypatch.setattr(editor, "with_changes", lambda *arguments: edited(*arguments).replace(old, new))
    before = listing()
    result = run("edit", name, "--game", 1, "--set", "White=Z")
    assert (result.exit_code, listing()) == (2, before) and "would also change" in result.stderr


def test_a_character_that_the_encoding_lacks_makes_the_file_utf8():
    original = "Title für alle\r\nWhite;Moves\r\nMüller;d4\r\n".encode("cp1252")
    Path("a.csv").write_bytes(original)
    assert "the original is kept as a.csv.bak" in run("edit", "a.csv", "--rename", "Müller=Łukasz").stderr
    assert Path("a.csv").read_bytes() == original.decode("cp1252").replace("Müller", "Łukasz").encode(
        "utf-8-sig"
    )
    assert Path("a.csv.bak").read_bytes() == original


def test_the_names_in_packed_files_keep_their_bytes():
    name = "Zürich.agn".encode()
    Path("a.zip").write_bytes(zipped({"Zxxrich.agn": "d4", "r/b.agn": "c3"}).replace(b"Zxxrich.agn", name))
    assert run("edit", Path("a.zip", "r", "b.agn"), "--set", "Site=Hall").exit_code == 0
    with zipfile.ZipFile("a.zip") as archive:
        assert archive.infolist()[0].flag_bits == 0 and b"Hall" in archive.read("r/b.agn")
    assert Path("a.zip").read_bytes().count(name) == 2
    with gzip.GzipFile("first-name.agn.gz", "wb", mtime=7) as stream:
        stream.write(b"d4")
    header = Path("first-name.agn.gz").rename("a.agn.gz").read_bytes()[:25]
    assert run("edit", "a.agn.gz", "--set", "Site=Hall").exit_code == 0
    assert b"first-name.agn" in header and Path("a.agn.gz").read_bytes().startswith(header)


def test_simultaneous_edits_of_one_file_are_all_kept():
    Path("a.agn").write_text("".join(f'[Round "{number}"]\nd4 d5 *\n\n' for number in range(300)))
    before = listing().keys()
    editors = [
        subprocess.Popen(
            [*PROGRAM, "edit", "a.agn", "--game", str(game), "--set", f"Site=Hall {game}"],
            stdin=subprocess.DEVNULL,
        )
        for game in range(1, 5)
    ]
    assert [editor.wait() for editor in editors] == [0] * 4
    assert [record.tags.get("Site") for record in abandekit.read("a.agn")][:5] == [
        *(f"Hall {game}" for game in range(1, 5)),
        None,
    ]
    assert listing().keys() == before


def test_a_save_waits_for_the_lock(monkeypatch):
    monkeypatch.setattr(locks, "LOCK_SECONDS", 0.1)
    with locks.folder_lock(Path(os.path.normcase(Path.cwd().resolve()))):
        assert "still saving" in run("edit", "remarks.csv", "--set", "Site=Hall").stderr
    assert run("edit", "remarks.csv", "--set", "Site=Hall").exit_code == 0


def test_a_file_that_another_program_saves_during_the_edit_is_not_replaced(monkeypatch):
    def saved_meanwhile(source, *arguments):
        Path("a.agn").write_text("d4 {theirs}")
        return edited_file(source, *arguments)

    edited_file = saving.edited_file
    monkeypatch.setattr(saving, "edited_file", saved_meanwhile)
    Path("a.agn").write_text("d4")
    assert "has changed since it was read" in run("edit", "a.agn", "--set", "Site=Hall").stderr
    assert Path("a.agn").read_text() == "d4 {theirs}"


def test_overwriting_an_input_does_not_undo_an_edit_made_meanwhile():
    def records():
        yield from abandekit.read("remarks.csv")
        assert run("edit", "remarks.csv", "--set", "Site=Hall").exit_code == 0

    with pytest.raises(abandekit.WriteError, match="has changed"):
        abandekit.write(records(), "remarks.csv")
    assert next(abandekit.read("remarks.csv")).tags == {"Site": "Hall"}


@pytest.mark.parametrize("can_be_undone", [True, False])
def test_several_files_change_together_or_not_at_all(can_be_undone, monkeypatch):
    def failing(draft, target):
        targets.append(Path(target).name)
        if targets[-1] == "b.agn" or (len(targets) > 1 and not can_be_undone):
            raise OSError(5, "Input/output error")
        return os.replace(draft, target)  # noqa: PTH105

    for name in ("a.agn", "b.agn"):
        Path(name).write_text('[White "A"] d4')
    before, targets = listing(), []
    monkeypatch.setattr(Path, "replace", failing)
    result = run("edit", "a.agn", "b.agn", "--rename", "A=Z")
    assert result.exit_code == 2 and "cannot write b.agn" in result.stderr
    assert (listing() == before) == can_be_undone == ("a.agn could not be changed back" not in result.stderr)


@on_windows
def test_a_file_that_is_held_open_is_tried_again_and_then_refused():
    with Path("remarks.csv").open("rb") as held:
        assert "close it there" in run("edit", "remarks.csv", "--set", "Site=Hall").stderr
        threading.Timer(0.3, held.close).start()
        assert run("edit", "remarks.csv", "--set", "Site=Hall").exit_code == 0


def test_a_full_disk_while_writing_a_workbook_gives_a_one_line_error():
    resource = pytest.importorskip("resource", reason="only Unix limits a file's size")
    Path("a.agn").write_text('[White "A"]\nd4 d5 e4 c3 *\n\n' * 3000)
    result = subprocess.run(
        [*PROGRAM, "convert", "a.agn", "-o", "f.xlsx"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert (result.returncode, result.stderr.count("\n"), Path("f.xlsx").exists()) == (2, 1, False), (
        result.stderr
    )


def test_a_saved_mail_is_decoded_and_edited_in_place():
    status, report = run_json("validate", "mail.eml")
    (game,) = report["games"]
    assert (status, game["score"], game["tags"]["Black"]) == (0, {"white": 17, "black": 15}, "Player Ö")
    before = Path("mail.eml").read_bytes()
    assert run("edit", "mail.eml", "--rename", "Player Ö=Player Ü").exit_code == 0
    assert Path("mail.eml").read_bytes() == before.replace(b"=C3=96", b"=C3=9C")


def mailed(text, html=None, **attachments):
    mail = EmailMessage()
    mail["From"] = "a@example.org"
    mail.set_content(text or html, subtype="plain" if text else "html")
    if text and html:
        mail.add_alternative(html, subtype="html")
    for name, content in attachments.items():
        mail.add_attachment(content, "application", "octet-stream", filename=name.replace("_", "."))
    Path("a.eml").write_bytes(mail.as_bytes())


def test_a_mails_attachments_are_read_and_repaired():
    faulty = (RECORDS / "faulty" / "wrong-cell.agn").read_bytes()
    mailed(
        "Hello, I won 1-0, and I think c5 was her mistake.",
        "<p>Hello</p>",
        game_agn=faulty,
        photo_jpg=b"\xff\xd8\xff",
    )
    result = run("validate", "a.eml")
    assert "a.eml/game.agn: invalid" in result.stdout
    assert "the text of a.eml was skipped" in result.stderr and "a.eml/photo.jpg" in result.stderr
    assert run("repair", "a.eml/game.agn", "--apply", 1, "-o", "a.eml").exit_code == 0
    assert run("analyse", "a.eml/game.agn", "--nodes", 100, "-o", "a.eml/game.agn").exit_code == 0
    assert (
        "[%eval" in next(abandekit.read("a.eml")).plies[0].comment and run("validate", "a.eml").exit_code == 0
    )


def test_a_mail_without_games_does_not_stop_an_edit():
    mailed("See you on Friday.")
    assert run("edit", "a.eml", "remarks.csv", "--set", "Site=Hall").exit_code == 0


def test_an_ascii_mail_becomes_utf8_when_an_edit_adds_an_accent():
    header = "From: a@example.org\nContent-Type: text/plain; charset={}\nContent-Transfer-Encoding: {}\n\n"
    Path("a.eml").write_bytes((header.format("us-ascii", "7bit") + "White: A\n\nd4\n").encode())
    assert run("edit", "a.eml", "--rename", "A=Ö").exit_code == 0
    assert Path("a.eml").read_bytes() == (header.format("utf-8", "8bit") + "White: Ö\n\nd4\n").encode()


@pytest.mark.parametrize("text", ["White: Peña\n\nd4 1. d5 e4\n", None])
@pytest.mark.parametrize(
    "html",
    [
        "<style>b2 {}</style><div>White: Pe&ntilde;a</div><p>d4 1.\n<b>d5</b><br>e4</p>",
        "<div>White: Peña<div>d4<div>d5</div></div><!-- c3 --><div>e4</div></div>",
        "<pre>White: Peña\nd4 d5\ne4</pre>",
    ],
)
def test_a_mails_game_is_read_once_from_its_plain_text_or_its_html(text, html):
    mailed(text, html)
    assert [(record.tags, len(record.plies)) for record in abandekit.read("a.eml")] == [
        ({"White": "Peña"}, 3)
    ]


def test_plain_agn_in_an_eml_file_keeps_its_tags():
    Path("a.eml").write_text("White: A\nBlack: B\n\nd4 d5\n")
    assert next(abandekit.read("a.eml")).tags == {"White": "A", "Black": "B"}

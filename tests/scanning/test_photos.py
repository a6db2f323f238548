"""Reading photos that are composed with a handwriting font."""

import random

import pytest

import abandekit
from tests.players import played_record
from tests.support import DATA, RECORDS, RULEBOOK, needs_scan, run, run_json, texts

pytestmark = [needs_scan, pytest.mark.slow]
WHITE, BLACK = RECORDS / "photos" / "white.jpg", RECORDS / "photos" / "black.jpg"


def test_the_command_shows_a_slip_and_takes_the_answer(tmp_path):
    out = tmp_path / "game.agn"
    status, report = run_json("scan", WHITE, "--against", BLACK, "-o", out)
    ((game,), (doubt,)) = report["games"], report["games"][0]["doubts"]
    assert (status, game["files"], game["moves"]) == (0, [str(WHITE), str(BLACK)], RULEBOOK)
    assert (doubt["ply"], doubt["moves"][0], "a2" in doubt["moves"]) == (20, "a1", True)
    assert "the same picture" in run("scan", WHITE, "--against", WHITE).stderr
    assert "warning[open-doubts]" in run("validate", out).stdout
    assert run("scan", WHITE, "--against", BLACK, "--confirm", "20=a1", "-o", out).exit_code == 0
    assert run("validate", out, "--strict").exit_code == 0 and (tmp_path / "game.agn.bak").exists()


@pytest.mark.parametrize(
    ("board", "language", "ending"), [("square", "de", "Aufgabe"), ("snub", "it", "abbandono")]
)
def test_other_boards_and_languages(composing, tmp_path, board, language, ending):
    moves = texts(played_record(2, board=board).moves)[:23]
    boxes = [*moves[:5], "", "", *moves[5:12], f"~c3 {moves[12]}", *moves[13:]]
    blank = composing.blank_sheet(board, language)
    (game,) = abandekit.scan(
        composing.write_photo(tmp_path / "a.jpg", boxes, blank, result="0-1", early_end=ending)
    )
    assert texts(game.record.moves) == moves and len(game.doubts) <= 4
    assert game.record.tags.items() >= {"Board": board, "Result": "0-1", "Termination": "resignation"}.items()


def test_sheets_of_an_earlier_release_from_a_scanner(composing, tmp_path):
    import pypdfium2
    from PIL import Image

    moves, rng = texts(played_record(3, board="snub").moves)[:9], random.Random(1)
    printed = [
        page.render(3, grayscale=True).to_numpy()
        for page in pypdfium2.PdfDocument(DATA / "version-1" / "scoresheets.pdf")
    ]
    sheets = [
        composing.filled_sheet(composing.printed(composing.encoded(page, "PNG")), moves, rng)
        for page in printed[:2]
    ]
    first, second = (
        Image.fromarray(sheet).rotate(angle, expand=True, fillcolor=255)
        for sheet, angle in zip(sheets, (181, 88), strict=True)
    )
    first.save(
        pdf := tmp_path / "round.pdf",
        save_all=True,
        append_images=[second.convert("1", dither=Image.Dither.NONE), Image.new("L", first.size, 245)],
        resolution=250,
    )
    games = abandekit.scan(pdf)
    assert games.refused == []
    assert [game.files for game in games] == [[f"{pdf}#page=1"], [f"{pdf}#page=2"]]
    assert [texts(game.record.moves) for game in games] == [moves, moves]
    assert [(game.record.tags["Table"], game.record.tags["White"]) for game in games] == [
        ("1", "Player B"),
        ("2", "Player C"),
    ]
    assert abandekit.scan(f"{pdf}#page=2", confirm={1: moves[0]})[0].record.tags["Black"] == "Player E"
    assert "no page 4" in str(abandekit.scan(f"{pdf}#page=4").refused[0])
    assert "more than one sheet" in run("scan", pdf, "--confirm", "1=d4").stderr


def test_what_cannot_be_read_is_refused_with_its_reason(composing, tmp_path):
    from PIL import Image

    rng = random.Random(1)
    sheet = composing.filled_sheet(composing.blank_sheet(), RULEBOOK, rng)
    covered = sheet.copy()
    covered[900:1300, 100:1100] = 255
    files = {
        "blurred.jpg": (composing.photo_of(sheet, rng, blur=4.5), "blurred"),
        "cut.png": (composing.encoded(sheet[:, :1700], "PNG"), "cut off"),
        "covered.png": (composing.encoded(covered, "PNG"), "covered"),
        "empty.jpg": (composing.photo_of(composing.blank_sheet(), rng), "no moves are written"),
        "abeo.png": (composing.encoded(composing.blank_sheet(game="abeo"), "PNG"), "sheet for Abeo"),
        "other.png": ((RECORDS.parent / "docs" / "workbench.png").read_bytes(), "no scoresheet was found"),
        "dot.png": (composing.encoded(sheet[:1, :1], "PNG"), "too small"),
        "half.jpg": (WHITE.read_bytes()[:50_000], "damaged"),
        "broken.pdf": (b"%PDF-1.7 nothing", "damaged"),
        "photo.webp": (composing.encoded(sheet[:50, :50], "WEBP"), "JPEG, PNG or PDF"),
        "long.jpg": (b"\xff\xd8" + bytes(64 * 2**20), "64 MiB"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    Image.new("1", (12_000, 12_000)).save(tmp_path / "huge.png")
    reasons = {name: reason for name, (_, reason) in files.items()} | {
        "huge.png": "million pixels",
        "missing.jpg": "No such",
    }
    result = run("scan", *(tmp_path / name for name in reasons), WHITE, "-o", tmp_path / "out.agn")
    assert result.exit_code == 2 and "d4 1. d5 e4" in result.stdout and not (tmp_path / "out.agn").exists()
    for (name, reason), line in zip(reasons.items(), result.stderr.splitlines(), strict=False):
        assert name in line and reason in line


def test_a_damaged_cache_is_ignored(tmp_path, monkeypatch):
    from abandekit.scanning.cache import cached

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert [cached("a", lambda value=value: [value])[0] for value in (1, 2)] == [1, 1]
    (file,) = tmp_path.glob("abandekit/scan-*")
    file.write_bytes(file.read_bytes()[:40])
    assert cached("a", lambda: [3]) == [3]

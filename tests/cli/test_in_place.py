"""No command destroys what a user stored."""

import gzip
import shutil
import zipfile
from pathlib import Path

import openpyxl
import pytest

import abandekit
from tests.support import DATA, run, run_json, zipped

NOTE = "{repaired: written as a2}"
IN_PLACE = DATA / "cases" / "in-place"


def repaired(name):
    result = run("repair", name, "--game", 1, "--apply", 1, "-o", name)
    assert result.exit_code == 0, result.output
    return Path(name).read_bytes()


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("round.agn", {"10. A2": f"10. a1 {NOTE}"}),
        ("table.txt", {"10.\ta2": f"10.\ta1 {NOTE}"}),
        ("list.csv", {"d7 a2": f"d7 a1 {NOTE}"}),
        ("typed.yaml", {"d7 a2": f"d7 a1 {NOTE}", "moves: d4": "moves: 'd4", "pass  #": "pass'  #"}),
    ],
)
def test_repair_changes_only_the_slip(name, changes, workspace):
    expected = (IN_PLACE / name).read_bytes()
    Path(name).write_bytes(expected)
    for old, new in changes.items():
        expected = expected.replace(old.encode(), new.encode(), 1)
    assert run("repair", name, "--game", 1, "--apply", 1, "-o", f"copy-{name}").exit_code == 0
    assert repaired(name) == Path(f"copy-{name}").read_bytes() == expected
    assert not list(Path().glob("*.bak"))


def test_repair_changes_one_cell_of_a_workbook(workspace):
    def cells(path):
        book = openpyxl.load_workbook(path)
        return {
            (sheet.title, cell.coordinate): (cell.value, cell._style)
            for sheet in book
            for row in sheet
            for cell in row
        }

    shutil.copy(IN_PLACE / "sheets.xlsx", "sheets.xlsx")
    repaired("sheets.xlsx")
    expected = cells(IN_PLACE / "sheets.xlsx")
    expected["Game 1", "B16"] = f"a1 {NOTE}", expected["Game 1", "B16"][1]
    assert cells("sheets.xlsx") == expected


def test_repair_reaches_into_packed_files(workspace):
    table = (IN_PLACE / "table.txt").read_bytes()
    mended = table.replace(b"10.\ta2", f"10.\ta1 {NOTE}".encode())
    Path("a.zip").write_bytes(zipped({"r/a.txt": table, "photo.png": b"\x89PNG"}))
    Path("a.txt.gz").write_bytes(gzip.compress(table))
    assert "abandekit repair a.zip/r/a.txt" in run("validate", "a.zip").stdout
    assert run("repair", "a.zip/r/a.txt", "--apply", 1, "-o", "a.zip/r/a.txt").exit_code == 0
    with zipfile.ZipFile("a.zip") as archive:
        assert (archive.read("r/a.txt"), archive.read("photo.png")) == (mended, b"\x89PNG")
    assert gzip.decompress(repaired("a.txt.gz")) == mended


def test_a_file_that_cannot_be_edited_is_kept_beside_the_new_one(workspace):
    abandekit.write(abandekit.read("records/faulty/wrong-cell.agn"), "site.json", "abstractplay")
    original = Path("site.json").read_bytes()
    repaired("site.json")
    assert Path("site.json.bak").read_bytes() == original and run("validate", "site.json").exit_code == 0


@pytest.mark.parametrize("command", [["convert"], ["find", "--player", "Player A"]])
def test_an_input_that_is_written_anew_is_kept_first(command, workspace):
    Path("in").mkdir()
    originals = [(IN_PLACE / "list.csv").read_bytes(), b"Title\nWhite,Moves\nPlayer A,d4\n"]
    for original, backup in zip(originals, ("in/a.csv.bak", "in/a.csv.2.bak"), strict=True):
        Path("in/a.csv").write_bytes(original)
        assert f"kept as {Path(backup)}" in run(*command, "in/a.csv", "-o", "in/a.csv").stderr
    assert run(*command, "in/a.csv", "-o", "in/a.csv").exit_code == 0
    assert [path.read_bytes() for path in sorted(Path("in").glob("*.bak"), reverse=True)] == originals
    result = run("validate", "in")
    assert result.stderr == "" and result.stdout.startswith(f"{Path('in', 'a.csv')}: valid")


def test_the_library_keeps_a_file_that_it_read_and_writes_anew(workspace):
    Path("a.agn").write_text("D4 ; mine")
    abandekit.write(abandekit.read("a.agn"), "a.agn")
    assert Path("a.agn.bak").read_text() == "D4 ; mine"


def test_a_folder_is_read_without_the_output_in_it(workspace):
    for _ in range(3):
        assert run("convert", "records/winter-cup", "-o", "records/winter-cup/all.agn").exit_code == 0
        assert run_json("validate", "records/winter-cup/all.agn")[1]["summary"]["games"] == 15
    assert not list(Path().rglob("*.bak"))

"""A command that writes to its own input either changes only what it must, or makes a backup first."""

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


def test_repair_edits_files_inside_zip_and_gz_files(workspace):
    table = (IN_PLACE / "table.txt").read_bytes()
    corrected = table.replace(b"10.\ta2", f"10.\ta1 {NOTE}".encode())
    Path("a.zip").write_bytes(zipped({"r/a.txt": table, "photo.png": b"\x89PNG"}))
    Path("a.txt.gz").write_bytes(gzip.compress(table))
    assert "abandekit repair a.zip/r/a.txt" in run("validate", "a.zip").stdout
    assert run("repair", "a.zip/r/a.txt", "--apply", 1, "-o", "a.zip/r/a.txt").exit_code == 0
    with zipfile.ZipFile("a.zip") as archive:
        assert (archive.read("r/a.txt"), archive.read("photo.png")) == (corrected, b"\x89PNG")
    assert gzip.decompress(repaired("a.txt.gz")) == corrected


def test_repair_does_not_overwrite_one_file_with_the_games_of_a_whole_folder(workspace):
    Path("in").mkdir()
    shutil.copy("records/faulty/wrong-cell.agn", "in/a.agn")
    Path("in/b.agn").write_text("c3")
    result = run("repair", "in", "--apply", 1, "-o", "in/b.agn")
    assert (result.exit_code, Path("in/b.agn").read_text()) == (
        2,
        "c3",
    ) and "name a new file" in result.stderr
    assert run("repair", "in", "--apply", 1, "-o", "all.agn").exit_code == 0
    assert [abandekit.validate(record).valid for record in abandekit.read("all.agn")] == [True, True]


def test_a_file_that_must_be_converted_is_backed_up(workspace):
    abandekit.write(abandekit.read("records/faulty/wrong-cell.agn"), "site.json", "abstractplay")
    original = Path("site.json").read_bytes()
    repaired("site.json")
    assert Path("site.json.bak").read_bytes() == original and run("validate", "site.json").exit_code == 0


@pytest.mark.parametrize("command", [["convert"], ["find", "--player", "Player A"]])
def test_an_input_is_backed_up_before_a_command_overwrites_it(command, workspace):
    Path("in").mkdir()
    originals = [(IN_PLACE / "list.csv").read_bytes(), b"Title\nWhite,Moves\nPlayer A,d4\n"]
    for original, backup in zip(originals, ("in/a.csv.bak", "in/a.csv.2.bak"), strict=True):
        Path("in/a.csv").write_bytes(original)
        assert f"kept as {Path(backup)}" in run(*command, "in/a.csv", "-o", "in/a.csv").stderr
    assert run(*command, "in/a.csv", "-o", "in/a.csv").exit_code == 0
    assert [path.read_bytes() for path in sorted(Path("in").glob("*.bak"), reverse=True)] == originals
    result = run("validate", "in")
    assert result.stderr == "" and result.stdout.startswith(f"{Path('in', 'a.csv')}: valid")


def test_write_backs_up_the_file_that_the_records_came_from(workspace):
    Path("a.agn").write_text("D4 ; mine")
    abandekit.write(abandekit.read("a.agn"), "a.agn")
    assert Path("a.agn.bak").read_text() == "D4 ; mine"


def test_the_output_file_is_skipped_when_its_folder_is_the_input(workspace):
    for _ in range(3):
        assert run("convert", "records/winter-cup", "-o", "records/winter-cup/all.agn").exit_code == 0
        assert run_json("validate", "records/winter-cup/all.agn")[1]["summary"]["games"] == 15
    assert not list(Path().rglob("*.bak"))

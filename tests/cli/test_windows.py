"""The program as a process: its arguments and its output, where Windows has ways of its own."""

import codecs
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import abandekit
from abandekit.cli.wildcards import expand_paths
from tests.support import PROGRAM, run

GAME = "records/rulebook-game.agn"
FORFEIT = '[White "{}"] [Black "B"] [Termination "forfeit"] 1-0'
windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows' shell")


def started(*arguments):
    return subprocess.run([*PROGRAM, *arguments], capture_output=True)


def test_only_paths_are_expanded(workspace):
    Path("a.agn").write_text("d4")
    assert started("edit", "a.agn", "--set", "Site=%OS% $PATH").returncode == 0
    assert next(abandekit.read("a.agn")).tags["Site"] == "%OS% $PATH"
    assert started("find", "a.agn", "--result", "*").stdout.endswith(b"d4 *\n")


@windows
def test_wildcards_in_paths_work_though_the_shell_leaves_them(workspace):
    report = json.loads(started("validate", "records/rule*-game.ag?", "--format", "json").stdout)
    assert [Path(game["file"]) for game in report["games"]] == [Path(GAME)]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("*.agn", ["r1.agn", "r2.agn", "r10.agn", "r[1].agn"]),
        ("r[1].agn", ["r[1].agn"]),
        ("r[1].*", ["r[1].agn"]),
        ("*.bak", ["r1.agn.bak"]),
        ("~$r1.agn", ["~$r1.agn"]),
        ("none*", ["none*"]),
        ("-", ["-"]),
    ],
)
def test_what_a_wildcard_matches(pattern, names, workspace):
    for name in ("r1.agn", "r2.agn", "r10.agn", "r[1].agn", "~$r1.agn", "r1.agn.bak"):
        Path(name).touch()
    assert expand_paths({"paths": [pattern], "result": pattern}) == {"paths": names, "result": pattern}


def test_one_path_takes_one_match_and_any_path_the_home_folder(workspace):
    home = str(Path.home() / "a")
    assert expand_paths({"path": "~/a", "out": "~/a", "against": None}) == {
        "path": home,
        "out": home,
        "against": None,
    }
    with pytest.raises(abandekit.AbandekitError, match="name one of them"):
        expand_paths({"path": "records/*.agn"})


def test_redirected_output_is_utf_8_with_plain_line_ends(workspace):
    Path("Łódź.agn").write_text("d4")
    result = started("validate", "Łódź.agn", "Żory.agn")
    assert "Żory.agn".encode() in result.stderr and b"\r" not in result.stderr
    shown = started("validate", "Łódź.agn").stdout
    assert shown.startswith("Łódź.agn: ".encode()) and b"\r" not in shown


@pytest.mark.parametrize("command", ["standings", "stats"])
@pytest.mark.parametrize("name", ["Lukasz", "Łukasz"])
def test_a_table_gets_a_byte_order_mark_where_excel_needs_one(command, name, workspace):
    Path("a.agn").write_text(
        FORFEIT.format(name) + f'\n[White "{name}"] [Black "C"] d4 1-0', encoding="utf-8"
    )
    table = run(command, "a.agn", "--format", "csv").stdout_bytes
    assert name.encode() in table
    assert table.startswith(codecs.BOM_UTF8) == (sys.platform == "win32" and not name.isascii())


@pytest.mark.parametrize("name", ["round 1.agn", "A&B's (2), ^Ł!.agn"])
def test_a_suggested_command_runs_in_the_systems_shell(name, workspace):
    Path("my games").mkdir()
    file = shutil.copy("records/faulty/wrong-cell.agn", Path("my games", name))
    suggested = run("validate", file).stdout.split("To search for it: abandekit ")[1].strip()
    result = subprocess.run(f'"{sys.executable}" -m abandekit {suggested}', shell=True, capture_output=True)
    assert b"was probably a1" in result.stdout


def test_a_site_that_was_cut_short_is_not_taken_for_the_users_files(workspace, monkeypatch):
    replace = os.replace

    def held_by_excel(draft, target):
        if Path(target).name == "standings.csv":
            raise PermissionError(13, "Access is denied")
        replace(draft, target)

    Path("cup").mkdir()
    Path("cup/a.agn").write_text(FORFEIT.format("A"))
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", held_by_excel)
        assert "standings.csv" in run("publish", "cup", "-o", "cup/site").stderr
    assert Path("cup/site/games.agn").exists() and len(list(abandekit.read("cup"))) == 1
    Path("cup/a.agn").write_text(FORFEIT.format("C"))
    assert run("publish", "cup", "-o", "cup/site").exit_code == 0

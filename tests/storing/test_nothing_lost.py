"""Edits that could lose data: of many games at once, from an outdated copy, when interrupted, and by several accounts."""

import os
import shutil
import signal
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

import abandekit
from tests.support import DATA, RECORDS, RULEBOOK, one, run

on_unix = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals and permissions")


@pytest.fixture(autouse=True)
def faulty_records(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(DATA / "faults" / "records", tmp_path / "faults"))


def tags_of(name, tag):
    return [record.tags.get(tag) for record in abandekit.read(name)]


@pytest.mark.parametrize(
    "change", [("--set", "Result=1-0"), ("--set", "score=1:0"), ("--unset", "White"), ("--set", "Schwarz=Z")]
)
def test_changing_the_result_or_a_player_of_every_game_needs_the_all_option(change):
    before = Path("results.csv").read_bytes()
    result = run("edit", "results.csv", *change)
    assert (result.exit_code, Path("results.csv").read_bytes()) == (2, before) and "--all" in result.stderr
    assert run("edit", "results.csv", *change, "--all").exit_code == 0
    assert Path("results.csv").read_bytes() != before


@pytest.mark.parametrize(
    ("settings", "termination"),
    [
        (["Result=0-1"], None),
        (["Result=1-0"], None),
        (["Result=-/+"], "forfeit"),
        (["Result=0-1", "Termination=forfeit"], "forfeit"),
        (["Site=Hall"], "forfeit"),
    ],
)
def test_setting_a_played_result_removes_the_forfeit(settings, termination):
    result = run("edit", "results.csv", "--game", 1, *(f"--set={setting}" for setting in settings))
    assert tags_of("results.csv", "Termination")[0] == termination
    assert ("Termination 'forfeit' removed" in result.stdout) == (termination is None)


def test_an_older_copy_of_a_record_cannot_undo_a_saved_edit():
    Path("a.agn").write_text("d4 d5 e4")
    (record,) = abandekit.read("a.agn")
    abandekit.save(saved := record.with_comment(1, "x"))
    with pytest.raises(abandekit.WriteError, match="has changed since it was read"):
        abandekit.save(record.with_mark(2, "!"))
    abandekit.save(saved.with_mark(2, "!"))
    assert Path("a.agn").read_text() == "d4 {x} d5! e4"
    with pytest.raises(AttributeError):
        record.origin.index = 2


def test_a_typed_lead_survives_analysis_and_a_corrected_move():
    for _ in range(2):
        assert run("analyse", "own-eval.agn", "--nodes", 100, "-o", "own-eval.agn").exit_code == 0
    (record,) = abandekit.read("own-eval.agn")
    assert record.plies[0].comment == "mine [%eval 9.9]" and record.plies[1].comment.count("[%eval") == 1
    corrected = record.with_comment(3, f"[%eval 7] {record.plies[2].comment}").with_move(2, "c4")
    assert abandekit.analyse(corrected, nodes=100).record.plies[2].comment == "[%eval 7]"


def test_typed_leads_on_nearly_every_move_are_not_taken_for_an_old_analysis():
    record = one(" ".join(RULEBOOK))
    for ply in range(50):
        record = record.with_comment(ply, "[%eval 9.9]")
    for _ in range(3):
        record = abandekit.analyse(record, nodes=2000).record
    assert abandekit.dumps(record).count("9.9]") == 50 and record.comment.count("[%computed") == 1


def test_an_analysis_of_version_0_4_is_replaced():
    record = abandekit.analyse(
        next(abandekit.read(DATA / "analysis" / "deeper-analysis.agn")), nodes=100
    ).record
    assert all(ply.comment.count("[%") == 2 for ply in record.plies)


def test_an_arrow_command_with_a_line_break_is_not_printed_as_text():
    assert run("render", "wrapped-arrows.agn", "--article", "-o", "g.md").exit_code == 0
    assert "(arrow" not in Path("g.md").read_text(encoding="utf-8")


def test_every_as_dict_is_plain_data():
    games, whole = list(abandekit.read(RECORDS / "spring-swiss")), one(" ".join(RULEBOOK))
    abandekit.event("open", players=["Player A", "Player B", "Player C"])
    findings = [
        abandekit.validate(one("d4 d4")),
        abandekit.suggest_repairs(one("d4 d5 ?")),
        abandekit.standings(games),
        abandekit.stats(games),
        abandekit.analyse(whole, nodes=50_000, puzzles=True),
        abandekit.review(games, "Club A", nodes=2000),
        abandekit.pair("open"),
    ]
    for finding in findings:
        assert yaml.safe_load(yaml.safe_dump(finding.as_dict())) == finding.as_dict()


SIGNALLED_RENAME = """
import os, pathlib, sys
from abandekit.__main__ import main
number, replace = int(sys.argv.pop()), pathlib.Path.replace
def replace_and_signal(draft, target):
    replace(draft, target)
    if str(target).endswith(".agn"):
        os.kill(os.getpid(), number)
pathlib.Path.replace = replace_and_signal
main()
"""


def rename_with_signal(number):
    Path("many").mkdir()
    for name in "abc":
        Path("many", f"{name}.agn").write_text('[White "A"] d4')
    return subprocess.run(
        [sys.executable, "-c", SIGNALLED_RENAME, "edit", "many", "--rename=A=Z", str(number)]
    )


@on_unix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_rename_still_changes_all_the_files(name):
    number = int(getattr(signal, name))
    assert rename_with_signal(number).returncode == 128 + number
    assert tags_of("many", "White") == ["Z"] * 3 and len(list(Path("many").iterdir())) == 3


@on_unix
def test_the_next_save_clears_up_after_a_killed_program():
    rename_with_signal(int(signal.SIGKILL))
    assert len(list(Path("many").glob(".*"))) == 2
    for name in ("old", "in-use"):
        Path("many", f".abandekit-{name}.part").touch()
    os.utime("many/.abandekit-old.part", (0, 0))
    assert run("edit", "many", "--rename=A=Z").exit_code == 0
    assert [path.name for path in Path("many").glob(".*")] == [".abandekit-in-use.part"]


@pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can act as other accounts"
)
def test_two_accounts_save_into_a_groups_folder():
    group = 54_000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.agn")
        path.write_text("d4")
        for shared, mode in ((Path(folder), 0o770), (path, 0o660)):
            os.chown(shared, 54_001, group)
            shared.chmod(mode)
        assert run("edit", path, "--set", "Site=Hall").exit_code == 0
        assert (path.stat().st_uid, path.stat().st_gid) == (54_001, group)
        groups = os.getgroups()
        for account in (54_002, 54_001):
            try:
                os.setgroups([group])
                os.seteuid(account)
                abandekit.save(next(abandekit.read(path)).with_tags(Round=account))
            finally:
                os.seteuid(0)
                os.setgroups(groups)
            assert (path.stat().st_gid, stat.S_IMODE(path.stat().st_mode)) == (group, 0o660)
        assert tags_of(path, "Round") == ["54001"]


def test_a_drive_that_refuses_permissions_can_be_saved_to(monkeypatch):
    def refuse(*arguments, **named):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(os, "chmod", refuse)
    assert run("edit", "results.csv", "--set", "Site=Hall").exit_code == 0


def test_a_converted_input_and_its_backup_are_synced_to_the_disk(monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    assert run("convert", "row-skipped.txt", "--to", "agn", "-o", "row-skipped.txt").exit_code == 0
    assert {Path(name).stat().st_ino for name in ("row-skipped.txt", "row-skipped.txt.bak")} <= set(synced)

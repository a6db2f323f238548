"""The command `abandekit edit`, and the option `--strip` of `abandekit convert`."""

from pathlib import Path

import pytest

from tests.support import run


def contents():
    return {path: path.read_bytes() for path in Path("records").rglob("*") if path.is_file()}


def test_renaming_changes_only_the_name_in_every_file(workspace):
    before = contents()
    dry = run("edit", "records/winter-cup", "--rename", "Club A=Clüb Z", "--dry-run")
    assert contents() == before and "5 games in 5 files would change" in dry.stdout
    result = run("edit", "records/winter-cup", "--rename", "Club A=Clüb Z")
    assert "round1.agn, game 1 (Club F vs Club A): Black 'Club A' is now 'Clüb Z'" in result.stdout
    renamed = {
        path: data.replace(b"Club A", "Clüb Z".encode())
        for path, data in before.items()
        if "winter-cup" in path.parts
    }
    assert contents() == before | renamed


@pytest.mark.parametrize(
    ("name", "before", "flags", "after"),
    [
        (
            "a.agn",
            '[Site "x"]\n[Result "1-0"]\nD4 1-0\n',
            "--set result=½-½ --unset site",
            '[Result "1/2-1/2"]\nD4 1/2-1/2\n',
        ),
        ("a.agn", "d4 *\nc3 *\n", "--game 2 --set Runde=2", 'd4 *\n[Round "2"]\n\nc3 *\n'),
        (
            "a.csv",
            "White;Black;Result\nA;B;+/-\n",
            "--set Result=-/+",
            "White;Black;Result;Termination\nA;B;0-1;forfeit\n",
        ),
        (
            "a.csv",
            "Round: 1\nWhite,Moves\nA,d4\nB,c3\n",
            "--set Round=2",
            "Round: 2\nWhite,Moves\nA,d4\nB,c3\n",
        ),
        (
            "a.csv",
            "Round: 1\nWhite,Moves\nA,d4\nB,c3\n",
            "--game 2 --set Round=2",
            "Round: 1\nWhite,Moves,Round\nA,d4\nB,c3,2\n",
        ),
        (
            "a.yaml",
            "tags:\n  White: A  # sic\n  Black: B\n",
            "--rename A=B --rename B=A",
            "tags:\n  White: B  # sic\n  Black: A\n",
        ),
    ],
)
def test_tags_are_set_and_removed_in_place(name, before, flags, after, workspace):
    Path(name).write_text(before, encoding="utf-8")
    assert run("edit", name, *flags.split()).exit_code == 0
    assert Path(name).read_text(encoding="utf-8") == after


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--set", "Result=2-0", "--all"], "Result must be 1-0"),
        (["--set", "Board=round"], "the board for Abande"),
        (["--set", "Termination=bye"], "exactly one player"),
        (["--set", "Result"], "TAG=VALUE"),
        (["--rename", "club a=B"], "but there is 'Club A'"),
        (["missing.agn", "--set", "Site=x"], "cannot be read"),
        (["--set", "Result=1-0"], "choose one game with --game, or add --all"),
        (["--set", "Site=x", "--game", "99"], "there is no game 99"),
        ([], "say what to change"),
    ],
)
def test_a_wrong_edit_writes_nothing(flags, words, workspace):
    before = contents()
    result = run("edit", "records/winter-cup", *flags)
    assert (result.exit_code, contents()) == (2, before) and words in result.stderr


@pytest.mark.parametrize(
    ("kinds", "left"),
    [
        ("comments", "d4! $14 (c3?) 1. d5 *"),
        ("Marks, variations", "{a} d4 {b} 1. d5 *"),
        ("comments,variations,marks", "d4 1. d5 *"),
    ],
)
def test_strip_removes_the_named_kinds_of_annotation(kinds, left):
    assert (
        run("convert", "-", "--strip", kinds, stdin="{a} d4! $14 {b} ({c} c3? {d}) d5").stdout == f"{left}\n"
    )

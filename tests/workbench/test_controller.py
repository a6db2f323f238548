"""The page's controller in Node, against the real server."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import abandekit
from abandekit.workbench.messages import GamePayload, record_of

pytestmark = pytest.mark.slow


def drive(name, served):
    """Run one of the scripts beside this file, and return the JSON values that it prints."""
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("ABANDEKIT_REQUIRE_BROWSER") else pytest.skip)(
            "there is no node on the PATH"
        )
    controller = Path(abandekit.__file__).parent / "workbench" / "static" / "controller.js"
    command = [node, Path(__file__).with_name(name), served.address, served.folder, controller]
    driven = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert driven.returncode == 0, driven.stderr[-3000:]
    return [json.loads(line) for line in driven.stdout.splitlines()]


def test_each_step_changes_the_move_that_the_user_pointed_at_and_no_other(empty):
    (counts,) = drive("point_at_moves.mjs", empty)
    assert len(counts) == 10 and min(counts.values()) >= 5


def test_after_any_sequence_of_actions_the_file_contains_the_game_that_is_shown(empty):
    (empty.folder / "shared.agn").write_text(
        '[Black "C"] c3 *\n\n[Black "D"] D4 1. D5 {old} *\n\n[Black "E"] c4 *\n'
    )
    (empty.folder / "shared.csv").write_text("Black,White,Moves\nC,,c3\nD,,d4 d5\nE,,c4\n")
    states = drive("drive_controller.mjs", empty)
    assert len({state.get("text") for state in states}) > 50
    for state in states:
        shown = record_of(GamePayload(**state["game"]))
        assert not state["unsaved"], state
        if stored := state.get("stored"):
            assert (
                abandekit.parse(state["text"], Path(stored["file"]).suffix[1:])[stored["index"] - 1] == shown
            )
        else:
            assert shown.plies == ()

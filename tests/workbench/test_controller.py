"""The page's controller in Node, against the real server."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import abandekit
from abandekit.workbench.messages import GamePayload, record_of


@pytest.mark.slow
def test_after_any_sequence_of_actions_the_file_contains_the_game_that_is_shown(empty):
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("ABANDEKIT_REQUIRE_BROWSER") else pytest.skip)(
            "there is no node on the PATH"
        )
    (empty.folder / "shared.agn").write_text(
        '[Black "C"] c3 *\n\n[Black "D"] D4 1. D5 {old} *\n\n[Black "E"] c4 *\n'
    )
    (empty.folder / "shared.csv").write_text("Black,White,Moves\nC,,c3\nD,,d4 d5\nE,,c4\n")
    script = Path(abandekit.__file__).parent / "workbench" / "static" / "controller.js"
    command = [node, Path(__file__).with_name("drive_controller.mjs"), empty.address, empty.folder, script]
    driven = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert driven.returncode == 0, driven.stderr[-2000:]
    states = [json.loads(line) for line in driven.stdout.splitlines()]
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

"""Whatever was released keeps working. data/interface.json may only grow."""

import inspect
import json

import pytest
import typer

import abandekit
from abandekit.cli.app import build_app
from tests.support import DATA

RELEASED = json.loads((DATA / "interface.json").read_text())


def arguments(function):
    """As `name`, `name=` if it has a default, and `*name=` if it can only be given by name."""
    return [
        ("*" if argument.kind == argument.KEYWORD_ONLY else "")
        + argument.name
        + ("" if argument.default is argument.empty else "=")
        for argument in inspect.signature(function).parameters.values()
    ]


def test_the_public_names_are_those_listed():
    assert sorted(abandekit.__all__) == sorted(RELEASED["python"])
    assert abandekit.__version__


@pytest.mark.parametrize("name", RELEASED["python"])
def test_arguments_and_members(name):
    value = getattr(abandekit, name)
    if inspect.isfunction(value):
        assert arguments(value) == RELEASED["python"][name].split()
    else:
        inherited = {*dir(list), *dir(ValueError)}
        members = [member for member in dir(value) if not member.startswith("_") and member not in inherited]
        assert members == RELEASED["python"][name].split()


def test_the_order_of_the_fields_that_programs_construct():
    classes = (abandekit.Record, abandekit.Ply, abandekit.Variation, abandekit.Move)
    assert [" ".join(arguments(kind)) for kind in classes] == [
        "tags= plies= comment= closing= problems= origin=",
        "move mark= comment= variations= glyphs=",
        "plies comment= comment_after=",
        "kind cells text=",
    ]


def test_commands_and_their_options():
    commands = typer.main.get_command(build_app([])).commands
    options = {
        name: " ".join(
            flag
            for option in command.params
            for flag in (*option.opts, *option.secondary_opts)
            if flag[0] == "-"
        )
        for name, command in commands.items()
    }
    assert options == RELEASED["commands"]

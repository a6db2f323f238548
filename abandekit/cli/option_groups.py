"""Lets a command take a group of options as one parameter, which typer cannot do by itself.

A group is a dataclass whose fields are typer options. `options.Reading` is an example. A command that has the
parameter `reading: options.Reading` offers all the options of the group, and receives them as one object.
"""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from inspect import Parameter, Signature, signature
from typing import Any


def flat_signature(command: Callable[..., Any]) -> Signature:
    """Return the command's signature, with the fields of each group in place of the group."""
    parameters: list[Parameter] = []
    for parameter in signature(command).parameters.values():
        group = parameter.annotation
        parameters += signature(group).parameters.values() if _is_group(group) else [parameter]
    return Signature([parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in parameters])


def grouped_arguments(command: Callable[..., Any], flat: dict[str, Any]) -> dict[str, Any]:
    """Turn the arguments that typer passes for `flat_signature` into the arguments of the command itself."""
    return {
        name: group(**{field.name: flat[field.name] for field in fields(group)})
        if _is_group(group := parameter.annotation)
        else flat[name]
        for name, parameter in signature(command).parameters.items()
    }


def _is_group(annotation: Any) -> bool:
    return is_dataclass(annotation)

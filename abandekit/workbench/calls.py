"""The description of a call: one kind of request that the page can send to the service."""

from collections.abc import Callable
from typing import Any, NamedTuple

from abandekit.workbench.messages import Payload

Answer = dict[str, Any]


class Call(NamedTuple):
    """A function that takes the service and a request, with the class that describes the request.

    Calls that have `writes` set must not run at the same time. A call that `is_long` takes seconds. It does not
    depend on earlier calls, so it can be given to a second service in another process.
    """

    method: Callable[[Any, Any], Answer | None]
    request: type[Payload]
    writes: bool = False
    is_long: bool = False

"""The table of games and boards, and the positions that records start from."""

import copyreg
import re
from collections.abc import Mapping
from functools import partial

from abandekit.notation.moves import cell_name
from abandekit.rules.abande import ABANDE, LIBRE_SETUP, Abande, Libre
from abandekit.rules.abeo import ABEO, Abeo
from abandekit.rules.boards import HexBoard, Plane, SnubBoard, SquareBoard
from abandekit.rules.position import Position, Side, Variant
from abandekit.support.errors import AbandekitError
from abandekit.support.wording import Message, listed

VARIANTS = {
    (variant.rules.name, variant.board_name): variant
    for variant in (
        Variant(ABANDE, "hex", Abande, partial(HexBoard, 3)),
        Variant(ABANDE, "square", Abande, SquareBoard),
        Variant(ABANDE, "snub", Abande, SnubBoard),
        Variant(ABANDE, "libre", Libre, Plane, LIBRE_SETUP, "Abande Libre"),
        Variant(ABEO, "hex", Abeo, partial(HexBoard, 4)),
    )
}
DEFAULT = VARIANTS["Abande", "hex"]
GAMES = list(dict.fromkeys(game for game, _ in VARIANTS))
BOARDS = list(dict.fromkeys(board for _, board in VARIANTS))


def _key(game: str, board: str) -> tuple[str, str]:
    return game.title(), board.lower()


def find_variant(game: str | None = None, board: str | None = None) -> Variant:
    """The variant of this game and board. Raises AbandekitError, naming the choices, if there is none."""
    name, board_name = _key(game or DEFAULT.rules.name, board or DEFAULT.board_name)
    if name not in GAMES:
        raise AbandekitError(f"the game is {listed(GAMES, 'or')}, not '{game}'")
    if (name, board_name) not in VARIANTS:
        boards = [known for other, known in VARIANTS if other == name]
        raise AbandekitError(f"the board for {name} is {listed(boards, 'or')}, not '{board}'")
    return VARIANTS[name, board_name]


# A copied or pickled position must keep the one variant that it is compared by.
copyreg.pickle(Variant, lambda variant: (find_variant, (variant.rules.name, variant.board_name)))


def is_number(value: str) -> bool:
    """Whether a Board or Game tag holds the number of a table or a game, such as `3` or `1.2`."""
    return re.fullmatch(r"\s*#?[0-9]+(?:\.[0-9]*)?\s*", value) is not None


def variant_names(tags: Mapping[str, str]) -> tuple[str, str]:
    """The game and the board that the tags name, or else the default ones."""
    game, board = tags.get("Game"), tags.get("Board")
    return (
        game if game and not is_number(game) else DEFAULT.rules.name,
        board if board and not is_number(board) else DEFAULT.board_name,
    )


def names_a_variant(tags: Mapping[str, str]) -> bool:
    return _key(*variant_names(tags)) in VARIANTS


def variant_of(tags: Mapping[str, str]) -> Variant:
    """The variant that the tags name. If they name none that exists, the default: validation objects."""
    if "Game" not in tags and "Board" not in tags:
        return DEFAULT
    return VARIANTS.get(_key(*variant_names(tags)), DEFAULT)


def named_side(text: str) -> Side | None:
    """The side to move, if a position string names one."""
    words = text.lower().split()
    return "white" if "white" in words else "black" if "black" in words else None


def parse_position(variant: Variant, text: str) -> Position:
    """The position that a string gives, even with a broken band. Black moves unless told."""
    stacks: dict[str, str] = {}
    words = re.sub(r"\s*:\s*", ":", " ".join(text.lower().split())).split()
    if sum(word in ("white", "black") for word in words) > 1:
        raise AbandekitError("a position names one side to move")
    for word in words:
        if word in ("white", "black", "pass"):
            continue
        spelling, _, stack = word.partition(":")
        cell = cell_name(spelling)
        if not stack or stack.strip("bw"):
            raise AbandekitError(f"'{word[:40]}' is not a stack such as e3:WB, a side or a pass")
        if cell not in variant.board.places:
            raise AbandekitError(
                Message("{cell} is not a cell of {variant}", cell=cell[:40], variant=variant)
            )
        if cell in stacks:
            raise AbandekitError(f"{cell} is given twice")
        if len(stack) > (tallest := variant.rules.tallest_stack):
            raise AbandekitError(
                f"{cell} is {len(stack)} high, and in {variant.rules.name} {tallest} is the most"
            )
        stacks[cell] = stack.upper()
    return variant.position_class._from_stacks(
        variant, stacks, named_side(text) or "black", words.count("pass")
    )


def start(
    board: str = "hex", game: str = "abande", position: str | None = None, *, check: bool = True
) -> Position:
    """The empty board of a game, or the position that a position string gives.

    Without `check` it may be one that cannot arise in play, as for a diagram, and Black moves unless told.
    Raises AbandekitError for a board, game or position that does not exist.
    """
    variant = find_variant(game, board)
    if not position:
        return variant.start
    parsed = parse_position(variant, position)
    if not check:
        return parsed
    if named_side(position) is None:
        raise AbandekitError("the position must end with the side to move, white or black")
    if flaw := parsed._flaw():
        raise AbandekitError(flaw)
    return parsed


def start_of(tags: Mapping[str, str]) -> Position:
    """The position that a record with these tags starts from. Raises AbandekitError."""
    if "Game" not in tags and "Board" not in tags and "Position" not in tags:
        return DEFAULT.start
    game, board = variant_names(tags)
    return start(board, game, tags.get("Position"))

"""The words above a game."""

from abandekit.notation.results import typeset_result
from abandekit.record import Record, pairing
from abandekit.rules.variants import variant_of


def game_title(record: Record) -> str:
    return pairing(record) or str(variant_of(record.tags))


def occasion(record: Record, with_result: bool = True) -> str:
    """Where and when the game was played, and its result."""
    tags = record.tags
    score = f"({tags['Score']})" if tags.get("Score") else ""
    result = " ".join(filter(None, [typeset_result(tags.get("Result", "")), score]))
    parts = [
        tags.get("Event"),
        tags.get("Site"),
        f"round {tags['Round']}" if tags.get("Round", "")[:1].isdigit() else tags.get("Round"),
        tags.get("Date"),
        tags.get("Annotator") and f"notes by {tags['Annotator']}",
    ]
    return " · ".join(filter(None, [*parts, result if with_result else ""]))

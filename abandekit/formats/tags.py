"""The spellings of the standard tags, which every reader settles in the same way."""

import re

from abandekit.formats.source import Defaults
from abandekit.record import RESULTS, TERMINATIONS
from abandekit.rules.variants import BOARDS, DEFAULT, GAMES, VARIANTS

Pairs = list[tuple[str, str]]

STANDARD = (
    *("Event", "Site", "Date", "Round", "White", "Black"),
    *("Game", "Board", "Position", "Result", "Score", "Termination"),
)
_STANDARD_SET = frozenset(STANDARD)
_NAMES = {name.lower(): name for name in STANDARD}
_CHOICES = {
    name: {value.lower(): value for value in values}
    for name, values in (("Game", GAMES), ("Board", BOARDS), ("Termination", TERMINATIONS))
}
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—―−"), "-")

# How the rulebooks' languages label a column or a row.
_HEADINGS = {
    "White": "weiß weiss bianco",
    "Black": "schwarz nero",
    "Event": "turnier veranstaltung torneo evento",
    "Site": "ort luogo sede",
    "Date": "datum data",
    "Round": "runde turno",
    "Game": "spiel gioco",
    "Board": "brett spielbrett tavoliere",
    "Position": "stellung posizione",
    "Result": "ergebnis resultat risultato",
    "Score": "punkte punktestand punkte-stand spielstand punteggio punti",
    "Termination": "spielende ende conclusione",
    "Moves": "moves züge zuege zugfolge mosse",
}
_TRANSLATED = {word: name for name, words in _HEADINGS.items() for word in words.split()} | _NAMES


def heading_name(heading: str) -> str | None:
    """The standard tag, or `Moves`, that a heading in English, German or Italian means."""
    return _TRANSLATED.get(heading.strip().rstrip(":").strip().lower())


def standard_name(name: str) -> str:
    return _NAMES.get(name.lower(), name)


def result_spelling(text: str) -> str:
    plain = "".join(text.split()).translate(_DASHES).replace("½", "1/2").replace(":", "-")
    plain = plain.replace("0.5", "1/2").replace("0,5", "1/2")
    return plain if plain in RESULTS else text


def score_spelling(text: str) -> str:
    match = re.fullmatch(r"\s*([0-9]{1,3})\s*[-:]\s*([0-9]{1,3})\s*", text.translate(_DASHES))
    return f"{int(match[1])}:{int(match[2])}" if match else text


def settle(pairs: Pairs, defaults: Defaults) -> tuple[dict[str, str], list[str]]:
    """The tags in their standard spelling, and the names given twice. Wrong values stay as written."""
    tags = dict(pairs)
    twice = []
    if len(tags) < len(pairs) or not _STANDARD_SET.issuperset(tags):
        tags = {}
        for name, value in pairs:
            name = standard_name(name)
            if name in tags:
                twice.append(name)
            tags.setdefault(name, value)
    for name in _CHOICES:
        if name in tags:
            tags[name] = _CHOICES[name].get(tags[name].strip().lower(), tags[name])
    if tags.get("Result", "*") not in RESULTS:
        tags["Result"] = result_spelling(tags["Result"])
    if "Score" in tags:
        tags["Score"] = score_spelling(tags["Score"])
    if defaults.game or defaults.board:
        _apply(defaults, tags)
    return tags, twice


def _apply(defaults: Defaults, tags: dict[str, str]) -> None:
    """A default that does not go with what the record names is not meant for that record."""
    for name, value in (("Game", defaults.game), ("Board", defaults.board)):
        if value and not tags.get(name):
            trial = tags | {name: _CHOICES[name][value.lower()]}
            if (trial.get("Game") or DEFAULT.game, trial.get("Board") or DEFAULT.board_name) in VARIANTS:
                tags[name] = trial[name]

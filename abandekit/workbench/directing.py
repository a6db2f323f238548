"""Running the event from the page: its plan, its players, its pairings, and its papers."""

import re
from collections.abc import Callable
from typing import Any

from abandekit.formats.plan import MOST_ROUNDS, SYSTEMS, Entrant, parse_tiebreaks
from abandekit.formats.source import Source
from abandekit.notation.results import parse_forfeit
from abandekit.pages.final_report import report_file
from abandekit.pages.round_papers import round_scoresheets, wall_list_file
from abandekit.records.origin import Options
from abandekit.records.record import pairing
from abandekit.rules.variants import DEFAULT, VARIANTS, find_variant
from abandekit.storing.corrections import edit
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import locked
from abandekit.support.languages import catalogue, in_language, languages
from abandekit.support.names import plain_name
from abandekit.support.wording import Message, counted
from abandekit.tournament import pairing as engine
from abandekit.tournament.game import Game
from abandekit.tournament.plan_editing import Revision, enter_players, players_in, renaming
from abandekit.tournament.tables import system_name
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.validation.report import first_error, validate
from abandekit.workbench import messages
from abandekit.workbench.overview import Overview
from abandekit.workbench.regions import download, region, sentence

Answer = dict[str, Any]


def _number(text: str) -> int | str:
    """A field as the file would have it. What is no number is left for the file's reader to refuse."""
    return int(text) if re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else text.strip()


def _several(text: str, parted_by: str, read: Callable[[str], Any] = plain_name) -> list[Any]:
    return [read(part) for part in re.split(parted_by, text) if part.strip()]


def _pending(overview: Overview, stored: messages.Stored | None) -> Game:
    for game in overview.ranking.event.pending:
        if stored and overview.place_of(game) == stored.model_dump(include={"file", "index", "version"}):
            return game
    raise AbandekitError("this pairing has changed meanwhile; look at it again")


def form(overview: Overview, message: messages.FormName) -> Answer:
    event = overview.ranking.event
    plan = event.plan
    if message.kind == "pairing":
        game = _pending(overview, message.stored)
        number = game.round.number if game.round else 0
        others = [own for own in event.of_round(number) if own is not game]
        free = [
            name for own in others if own.is_pairing or own.kind == "bye" for name in own.players.values()
        ]
        return {
            "markup": region(
                "pairing_form",
                game=game,
                stored=overview.place_of(game),
                others=sorted(free + engine.unseated(event, number)),
            )
        }
    overview.require_plan()
    if message.kind == "player":
        entrant = plan.entrant(message.name) or Entrant("", first=event.last_round + 1)
        return {"markup": region("player_form", own=entrant, never=MOST_ROUNDS)}
    choices = {
        "systems": {name: system_name(name) for name in SYSTEMS},
        "tiebreaks": {name: own.title for name, own in TIEBREAKS.items()},
        "languages": {
            code: catalogue(code).pgettext("the name of this language", "English") for code in languages()
        },
        "variants": VARIANTS.values(),
    }
    names, variant = [] if plan.players else event.everyone, find_variant(plan.game, plan.board)
    return {
        "markup": region("event_form", plan=plan, title=event.title, names=names, variant=variant, **choices)
    }


def set_event(overview: Overview, message: messages.EventForm) -> Answer:
    revision, notes = Revision(overview.folder.root), list[str]()
    game, _, board = message.variant.partition(" ")
    event, variant = overview.ranking.event, find_variant(game, board)
    revision.set(title=plain_name(message.title), system=message.system, rounds=_number(message.rounds))
    revision.set(tiebreaks=list(parse_tiebreaks(message.tiebreaks)), language=message.language)
    if variant is not find_variant(event.plan.game, event.plan.board):
        is_usual_game = variant.rules is DEFAULT.rules
        revision.set(game=None if is_usual_game else variant.rules.name, board=variant.board_name)
    lists = [Source("the names.txt", message.names.encode(errors="replace"), Options(encoding="utf-8"))]
    lists += [Source(message.entries.name, message.entries.content, Options())] if message.entries else []
    players = [own for source in lists if source.data.strip() for own in players_in(source, notes.append)]
    notes += enter_players(revision, players, event)
    change = overview.folder.change("Settings of the event", [], [revision.replacement()])
    said = Message("The event is saved, with {players} entered.", players=counted(len(players), "player"))
    lines = [said if players else "The event is saved.", *(f"{sentence(note)}." for note in notes)]
    return {"said": "\n".join(lines), "change": change, "stays": bool(notes)}


def set_player(overview: Overview, message: messages.PlayerForm) -> Answer:
    revision, event, name = Revision(overview.folder.root), overview.ranking.event, plain_name(message.name)
    categories = _several(message.category, ",")
    values = {
        # Without a name the key would go, and the refusal would not name the cause.
        "name": name or "?",
        "rating": _number(message.rating),
        "club": plain_name(message.club),
        "category": categories[0] if len(categories) == 1 else categories,
        "also": _several(message.also, ";"),
        "from": None if message.first.strip() == "1" else _number(message.first),
        "until": _number(message.last),
        "absent": _several(message.absent, r"[,;\s]", _number),
    }
    listed = event.plan.entrant(message.listed)
    if message.listed and not listed:
        raise AbandekitError(Message("{name} is no longer on the list", name=message.listed))
    if not listed:
        revision.add_player(values)
    elif not message.remove:
        revision.change_player(listed.name, values)
    elif any(listed.name in game.players.values() for game in event.games + event.coming):
        code = "{name} has been paired; to withdraw a player, give the last round that they play"
        raise AbandekitError(Message(code, name=listed.name))
    else:
        revision.remove_player(listed.name)
    is_renamed = listed and listed.name != name and not message.remove
    replacement = revision.replacement()
    games = overview.folder.renamed(message.listed, name) if is_renamed else []
    change = overview.folder.change(Message("Entry of {name}", name=name), games, [replacement])
    code = "{name} is off the list." if message.remove else "The entry of {name} is saved."
    return {"said": Message(code, name=name), "change": change}


def rename(overview: Overview, message: messages.Renaming) -> Answer:
    names = {"old": message.old, "new": message.new}
    games = overview.folder.renamed(message.old, message.new)
    listing = renaming(overview.ranking.event.plan, {message.old: message.new})
    if not games and not listing:
        raise AbandekitError(Message("no game names {name:quoted}", name=message.old))
    change = overview.folder.change(Message("Renaming of {old} to {new}", **names), games, listing)
    return {
        "said": Message("{old} is now {new} in {games}.", games=counted(len(games), "game"), **names),
        "change": change,
    }


def pair(overview: Overview, message: messages.Message) -> Answer:
    folder = overview.folder
    overview.remarks.require_readable()
    pairings = engine.next_round(overview.records, overview.ranking.event.plan)
    with locked([folder.root]):
        if folder.stamp() != overview.stamp:
            raise AbandekitError("the folder has changed meanwhile; pair again")
        path = engine.save_round(pairings, folder.root)
    change = folder.history.note(Message("Pairing of round {round}", round=pairings.round), {path: None})
    return {"said": Message("Round {round} is paired.", round=pairings.round), "change": change}


def set_result(overview: Overview, message: messages.ResultForm) -> Answer:
    game = _pending(overview, message)
    tags = {"Result": message.result} | ({"Score": message.score} if message.score.strip() else {})
    if forfeit := parse_forfeit(message.result):
        tags = {"Result": forfeit, "Termination": "forfeit"}
    record = edit(game.record, set=tags)
    if not (report := validate(record)).valid:
        raise AbandekitError(Message("{error}; a score names White first", error=first_error(report).message))
    names = {"game": pairing(game.shown), "result": message.result}
    change = overview.folder.change(Message("Result of {game}", **names), [record], [])
    return {"said": Message("{game}: {result}.", **names), "change": change}


def exchange(overview: Overview, message: messages.Exchange) -> Answer:
    event, names = overview.ranking.event, {"name": message.name, "other": message.other}
    records = engine.exchange(event, message.round, message.name, message.other)
    change = overview.folder.change(Message("Exchange of {name} and {other}", **names), records, [])
    return {"said": Message("{name} and {other} have changed places.", **names), "change": change}


def paper(overview: Overview, message: messages.Paper) -> Answer:
    """A round's list or scoresheets, or the report after a round."""
    overview.require_plan()
    event, format = overview.ranking.event, str(message.format)
    with in_language(event.plan.language_or(None)):
        if message.what == "report":
            content = report_file(overview.ranking_after(message.round), format)
        elif message.what == "list":
            content = wall_list_file(
                event, event.find_round(message.round), choice("the format", format, "pdf", "html")
            )
        else:
            format = choice("the format", format, "pdf", "html", "xlsx")
            content = round_scoresheets(event, event.find_round(message.round), format)
    return download([event.title, message.round and f"round {message.round}", message.what], format, content)

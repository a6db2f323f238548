"""Running the event from the page: the forms, and the changes and papers that they ask the library for."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from abandekit.formats.plan import SYSTEMS, Entrant, Plan, event_file_in, parse_tiebreaks
from abandekit.formats.source import Source
from abandekit.pages.final_report import report_file
from abandekit.pages.round_papers import round_scoresheets, wall_list_file
from abandekit.records.origin import Options
from abandekit.records.record import Record
from abandekit.rules.variants import DEFAULT, VARIANTS, find_variant
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import Replacement
from abandekit.support.languages import catalogue, in_language, languages
from abandekit.support.names import plain_name
from abandekit.support.wording import counted
from abandekit.tournament import player_changes, renaming, round_changes
from abandekit.tournament.change import EventChange
from abandekit.tournament.crosstable import system_name
from abandekit.tournament.event import entry_list
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.pairing import pair_rounds
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.tournament.trf import trf_notes
from abandekit.workbench import messages
from abandekit.workbench.folder import Folder, Remarks, digest_of
from abandekit.workbench.overview import Overview, version_of_table
from abandekit.workbench.regions import download, region, sentence

Answer = dict[str, Any]


class _ServedEvent(EventFolder):
    """The served folder as an event. No link leads out of it, and each change can be undone."""

    def __init__(self, folder: Folder, what: str) -> None:
        super().__init__(folder.root)
        self.folder, self.what = folder, what
        self.answer: Answer = {}

    def read(self) -> tuple[list[Record], Plan]:
        event_file, remarks = event_file_in(self.path), Remarks()
        self.folder.require_inside([Path(event_file.name)] if event_file else [])
        contents = self.folder.contents(remarks)
        remarks.require_readable()
        return contents

    def save(self, records: list[Record], others: list[Replacement], backed_up: list[Path]) -> None:
        self.answer["change"] = self.folder.change(self.what, records, others, backed_up)


@contextmanager
def _changing(overview: Overview, what: str) -> Iterator[tuple[EventChange, Answer]]:
    """Yield a change of the event, and the answer for the page. The block sets what is `said`; notes are added to it."""
    served = _ServedEvent(overview.folder, what)
    with served.changing() as change:
        yield change, served.answer
    notes = [f"{overview.folder.relative(sentence(note))}." for note in (*change.notes, *change.warnings)]
    served.answer |= {"said": "\n".join([served.answer["said"], *notes]), "stays": bool(notes)}


def _require_seen(seen: str, now: str) -> None:
    if seen and seen != now:
        raise AbandekitError(
            "this was changed elsewhere while the form was open; cancel, and open the form again"
        )


def _version_of_settings(plan: Plan) -> str:
    return digest_of(replace(plan, players=()))


def _version_of_entry(entrant: Entrant | None) -> str:
    # The form neither shows nor sets the pairing number.
    return digest_of(entrant and entrant._replace(number=0))


def _table(event: EventState, version: str) -> Table:
    for table in event.tables:
        if version_of_table(table) == version:
            return table
    raise AbandekitError("this pairing has changed meanwhile; look at it again")


def _number(text: str) -> int | str:
    """A field as the file would have it. What is no number is left for the file's reader to refuse."""
    return int(text) if re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else text.strip()


def _several(text: str, parted_by: str, read: Callable[[str], Any] = plain_name) -> list[Any]:
    return [read(part) for part in re.split(parted_by, text) if part.strip()]


def form(overview: Overview, message: messages.FormName) -> Answer:
    forms = {"event": _event_form, "player": _player_form, "pairing": _pairing_form, "bye": _bye_form}
    overview.require_plan()
    return {"markup": forms[message.kind](overview, message)}


def _event_form(overview: Overview, message: messages.FormName) -> str:
    plan, event = overview.stated, overview.event
    return region(
        "event_form",
        plan=plan,
        seen=_version_of_settings(plan),
        title=event.title,
        names=[] if plan.players else [own.name for own in event.plan.players],
        variant=find_variant(plan.game, plan.board),
        systems={name: system_name(name) for name in SYSTEMS},
        tiebreaks={name: own.title for name, own in TIEBREAKS.items()},
        languages={
            code: catalogue(code).pgettext("the name of this language", "English") for code in languages()
        },
        variants=VARIANTS.values(),
    )


def _player_form(overview: Overview, message: messages.FormName) -> str:
    entrant = overview.stated.entrant(message.name)
    return region("player_form", own=entrant or Entrant(""), seen=_version_of_entry(entrant))


def _free_players(event: EventState, round: int) -> list[str]:
    """Those who have no game in a round, and no bye other than that which pairing gave them."""
    taken = {
        name
        for table in event.of_round(round)
        if table.bye not in ("allotted", "rest")
        for name in table.pair
    }
    return [
        own.name
        for own in event.plan.players
        if own.name not in taken and own.is_listed and round <= own.last
    ]


def _pairing_form(overview: Overview, message: messages.FormName) -> str:
    event = overview.event
    table = _table(event, message.table)
    waiting = [name for own in event.of_round(table.round_number) if own.main.is_blank for name in own.pair]
    others = {*waiting, *_free_players(event, table.round_number)} - table.pair
    stored = overview.place_of(table.main) if table.records else None
    return region("pairing_form", game=table, seen=message.table, stored=stored, others=sorted(others))


def _bye_form(overview: Overview, message: messages.FormName) -> str:
    event = overview.event
    games = [table for table in event.of_round(message.round) if not table.bye and not table.main.is_blank]
    playing = {name for table in games for name in table.pair}
    return region(
        "bye_form",
        round=message.round,
        chosen=message.name,
        is_swiss=event.plan.is_swiss,
        players=[
            own.name for own in event.plan.players if own.name not in playing and message.round <= own.last
        ],
        free=_free_players(event, message.round) if message.round <= event.last_round else [],
        seen=_version_of_round(event, message.round),
    )


def _version_of_round(event: EventState, round: int) -> str:
    return digest_of([*map(version_of_table, event.of_round(round))])


def set_event(overview: Overview, message: messages.EventForm) -> Answer:
    """Save the event's settings. Players who come with them are first shown for approval."""
    with _changing(overview, "Settings of the event") as (change, answer):
        stated = change.revision.plan()
        _require_seen(message.seen, _version_of_settings(stated))
        player_changes.change_settings(change, _settings(message, stated))
        if message.names.strip() or message.entries:
            change.is_cancelled = True
            answer |= {"said": "", "form": {"markup": _approval_form(message)}}
        else:
            players = [
                message.listed[int(index)]
                for index in _several(message.approved, ",")
                if int(index) < len(message.listed)
            ]
            player_changes.enter_players(change, players)
            entered = f", with {counted(len(players), 'player')} entered" if players else ""
            answer["said"] = f"The event is saved{entered}."
    return answer


def _settings(message: messages.EventForm, stated: Plan) -> dict[str, Any]:
    texts = {name: plain_name(getattr(message, name)) for name in ("title", "date", "place", "arbiter")}
    settings: dict[str, Any] = texts | {"system": message.system, "language": message.language}
    settings |= {"rounds": _number(message.rounds), "tiebreaks": list(parse_tiebreaks(message.tiebreaks))}
    settings |= {"bye": message.bye, "withdrawals": message.withdrawals}
    game, _, board = message.variant.partition(" ")
    if (variant := find_variant(game, board)) is not find_variant(stated.game, stated.board):
        settings |= {
            "game": None if variant.rules is DEFAULT.rules else variant.rules.name,
            "board": variant.board_name,
        }
    return settings


def _approval_form(message: messages.EventForm) -> str:
    sources = [Source("the names.txt", message.names.encode(errors="replace"), Options(encoding="utf-8"))]
    sources += [Source(message.entries.name, message.entries.content, Options())] if message.entries else []
    lists = [entry_list(source) for source in sources if source.data.strip()]
    players = [player for own in lists for player in own.players]
    doubtful = [row for own in lists for row in own.doubtful]
    kept = message.model_dump(exclude={"names", "entries", "approved", "listed"})
    return region(
        "approval_form",
        kept=kept | {"listed": json.dumps([*players, *(row.player for row in doubtful)])},
        players=players,
        doubtful=doubtful,
        notes=[note for own in lists for note in own.notes],
    )


def set_player(overview: Overview, message: messages.PlayerForm) -> Answer:
    name, categories = plain_name(message.name), _several(message.category, ",")
    values = {
        "rating": _number(message.rating),
        "club": plain_name(message.club),
        "category": categories[0] if len(categories) == 1 else categories,
        "also": _several(message.also, ";"),
        "until": _number(message.last),
        "absent": _several(message.absent, r"[,;\s]", _number),
        "half-point": _several(message.half_point, r"[,;\s]", _number),
    }
    # For a new player, an empty field means the next round.
    if message.listed or message.first.strip():
        values["from"] = None if message.first.strip() == "1" else _number(message.first)
    with _changing(overview, f"Entry of {name}") as (change, answer):
        answer["said"] = f"{name} is off the list." if message.remove else f"The entry of {name} is saved."
        if not message.listed:
            player_changes.add_player(change, {"name": name} | values)
            return answer
        _require_seen(message.seen, _version_of_entry(change.revision.plan().entrant(message.listed)))
        if message.remove:
            player_changes.remove_player(change, message.listed)
            return answer
        player_changes.change_player(change, message.listed, values)
        if name != message.listed:
            renaming.rename_player(change, message.listed, name)
    return answer


def rename(overview: Overview, message: messages.Renaming) -> Answer:
    with _changing(overview, f"Renaming of {message.old} to {message.new}") as (change, answer):
        renaming.rename_player(change, message.old, message.new)
        answer["said"] = f"{message.old} is now {message.new} in {counted(len(change.edited), 'game')}."
    return answer


def pair(overview: Overview, message: messages.Pairing) -> Answer:
    what = "Pairing of all rounds" if message.all else f"Pairing of round {overview.next_round}"
    with _changing(overview, what) as (change, answer):
        first, *later = pair_rounds(change, message.all)
        answer["said"] = (
            f"Rounds {first} to {later[-1]} are paired." if later else f"Round {first} is paired."
        )
    return answer


def take_back_round(overview: Overview, message: messages.RoundForm) -> Answer:
    with _changing(overview, f"Taking back of round {message.round}") as (change, answer):
        if round_changes.last_round_to_take_back(change.before) != message.round:
            raise AbandekitError(f"round {message.round} is no longer the last round that is paired")
        answer["said"] = f"Round {round_changes.take_back_round(change)} is taken back."
    return answer


def set_result(overview: Overview, message: messages.ResultForm) -> Answer:
    what = f"Result of {' vs '.join(_table(overview.event, message.seen).players.values())}"
    with _changing(overview, what) as (change, answer):
        game = _table(change.before, message.seen)
        said = round_changes.set_result(
            change, game, message.result, message.score.strip(), message.ruling.strip()
        )
        answer["said"] = f"{said}."
    return answer


def exchange(overview: Overview, message: messages.Exchange) -> Answer:
    with _changing(overview, f"Exchange of {message.name} and {message.other}") as (change, answer):
        round = _table(change.before, message.seen).round_number
        round_changes.exchange_seats(change, round, message.name, message.other)
        answer["said"] = f"{message.name} and {message.other} have changed places."
    return answer


def add_game(overview: Overview, message: messages.NewGame) -> Answer:
    with _changing(overview, f"Pairing of {message.white} and {message.black}") as (change, answer):
        _require_seen(message.seen, _version_of_round(change.before, message.round))
        round_changes.add_game(change, message.round, message.white, message.black)
        answer["said"] = f"{message.white} and {message.black} are paired in round {message.round}."
    return answer


def set_bye(overview: Overview, message: messages.ByeForm) -> Answer:
    with _changing(overview, f"Bye of {message.name} in round {message.round}") as (change, answer):
        _require_seen(message.seen, _version_of_round(change.before, message.round))
        round_changes.set_bye(change, message.round, message.name, message.kind)
        answer["said"] = f"The bye of {message.name} in round {message.round} is saved."
    return answer


def paper(overview: Overview, message: messages.Paper) -> Answer:
    """A round's list or scoresheets, the schedule of all rounds, or the report after a round."""
    overview.remarks.require_readable()
    event, format, notes = overview.event, str(message.format), list[str]()
    with in_language(event.plan.language_or(None)):
        if message.what == "report":
            content = report_file(ranking := overview.ranking_after(message.round), format)
            notes += trf_notes(ranking) if format == "trf" else []
        elif message.what == "list":
            rounds = [event.find_round(message.round)] if message.round else event.rounds
            content = wall_list_file(event, rounds, choice("the format", format, "pdf", "html"))
        else:
            format = choice("the format", format, "pdf", "html", "xlsx")
            content = round_scoresheets(event, event.find_round(message.round), format)
    file = download([event.title, message.round and f"round {message.round}", message.what], format, content)
    return file | {"said": "\n".join(f"{sentence(note)}." for note in notes)}

"""The workbench's calls for running an event: showing a form, saving what was entered, and making printouts.

Each public function answers one call of the page, and `service.py` lists the calls. The rules of running an event
are in `tournament/`. This module only translates between the forms and the library.

Someone else may change the event while a form is open. A form therefore carries a checksum of the data that it
shows, in its field `seen`. If the data no longer has that checksum when the form is sent, the form is refused.
"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from abandekit.formats.plan import SYSTEMS, Entrant, Plan, WrongValue, event_file_in
from abandekit.formats.player_list import read_player_list
from abandekit.formats.source import Source
from abandekit.pages.final_report import report_file
from abandekit.pages.round_printouts import round_scoresheets, wall_list_file
from abandekit.records.origin import ReadOptions
from abandekit.records.record import Record
from abandekit.rules.variants import DEFAULT, VARIANTS, find_variant
from abandekit.support.digests import digest_of
from abandekit.support.errors import AbandekitError, choice
from abandekit.support.files import Replacement
from abandekit.support.languages import catalogue, in_language, languages
from abandekit.support.names import normalise_name
from abandekit.support.notes import collected_notes
from abandekit.support.wording import counted
from abandekit.tournament import player_changes, renaming, round_changes
from abandekit.tournament.change import EventChange
from abandekit.tournament.crosstable import system_name
from abandekit.tournament.event_folder import EventFolder
from abandekit.tournament.pairing import pair_rounds
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table
from abandekit.tournament.tiebreaks import TIEBREAKS
from abandekit.workbench import messages
from abandekit.workbench.folder import Folder, FolderNotices
from abandekit.workbench.overview import Overview, version_of_table
from abandekit.workbench.regions import download, region, sentence

Answer = dict[str, Any]
# The keys of event.yaml whose fields have a different label in templates/forms.html. Errors show the label.
_LABELS = {
    "from": "Plays from round",
    "until": "Withdraws after round",
    "absent": "Absent in rounds",
    "half-point": "Half-point bye in rounds",
}


class _ServedEvent(EventFolder):
    """The workbench's folder as an event. It follows no link out of the folder, and records each change for undo.

    `description` is the text with which the change is listed in the workbench's history.
    """

    def __init__(self, folder: Folder, description: str) -> None:
        super().__init__(folder.root)
        self.folder, self.description = folder, description
        self.answer: Answer = {"feedback": ""}

    def read(self) -> tuple[list[Record], Plan]:
        event_file, remarks = event_file_in(self.path), FolderNotices()
        self.folder.require_inside([Path(event_file.name)] if event_file else [])
        contents = self.folder.contents(remarks)
        remarks.require_readable()
        return contents

    def save(self, records: list[Record], others: list[Replacement], backed_up: list[Path]) -> None:
        self.answer["change"] = self.folder.change(self.description, records, others, backed_up)


@contextmanager
def changing_event(
    overview: Overview, description: str, dry_run: bool = False
) -> Iterator[tuple[EventChange, Answer]]:
    """Yield a change of the event and the answer for the page, and save the change when the block ends.

    The block puts its confirmation for the user into `answer["feedback"]`. The change's notes and warnings are added
    below the confirmation.
    """
    served = _ServedEvent(overview.folder, description)
    try:
        with (
            collected_notes() as notes,
            overview.folder.history.as_one_change(),
            served.changing(dry_run) as change,
        ):
            # The notes so far come from reading the folder, and are not about this change.
            notes.clear()
            yield change, served.answer
            if not dry_run:
                _move_to_editable_files(overview.folder, change)
    except WrongValue as error:
        label = f"“{_LABELS[error.key]}”" if error.key in _LABELS else error.key
        raise AbandekitError(f"{label} {error.requirement}") from None
    texts = [note.text for note in notes] + change.warnings
    lines = [f"{overview.folder.relative(sentence(text))}." for text in texts]
    served.answer |= {"feedback": "\n".join([served.answer["feedback"], *lines])}


def _move_to_editable_files(folder: Folder, change: EventChange) -> None:
    """Let a change edit converted copies instead of the workbooks that the folder cannot edit."""
    edited = list(change.edited.values())
    folder.make_editable(edited + change.removed, change.records)
    # The edited records are listed by their files, which may have changed.
    change.edited.clear()
    for record in edited:
        change.put(record)


def _require_unchanged(seen: str, now: str) -> None:
    if seen and seen != now:
        raise AbandekitError("this was changed elsewhere while the form was open; open the form again")


def _version_of_settings(plan: Plan) -> str:
    return digest_of(replace(plan, players=()))


def _version_of_entry(entrant: Entrant | None) -> str:
    # The form neither shows nor sets the pairing number, so a new number does not make the form out of date.
    return digest_of(entrant and entrant._replace(number=0))


def _version_of_round(event: EventState, round: int) -> str:
    return digest_of([*map(version_of_table, event.of_round(round))])


def find_table(event: EventState, version: str) -> Table:
    """Return the game or bye that has this checksum. Raise AbandekitError if it has changed since the page saw it."""
    for table in event.tables:
        if version_of_table(table) == version:
            return table
    raise AbandekitError("this pairing has changed meanwhile; look at it again")


def _as_number(text: str) -> int | str:
    """Return a field's text as a number. Other text is returned as text, and the reader of event.yaml refuses it."""
    return int(text) if re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else text.strip()


def _as_list(text: str, separator: str, convert: Callable[[str], Any] = normalise_name) -> list[Any]:
    """Split a field's text at the regular expression `separator`, and convert each non-empty item."""
    return [convert(item) for item in re.split(separator, text) if item.strip()]


def form(overview: Overview, message: messages.FormRequest) -> Answer:
    """Return the HTML of a form, filled in with the current values."""
    forms = {"event": _event_form, "player": _player_form, "pairing": _pairing_form, "bye": _bye_form}
    overview.require_plan()
    return {"markup": forms[message.kind](overview, message)}


def _event_form(overview: Overview, message: messages.FormRequest) -> str:
    plan, event = overview.stated, overview.event
    return region(
        "event_form",
        plan=plan,
        seen=_version_of_settings(plan),
        title=event.title,
        names=[] if plan.players else [entrant.name for entrant in event.plan.players],
        variant=find_variant(plan.game, plan.board),
        systems={name: system_name(name) for name in SYSTEMS},
        tiebreaks={name: tiebreak.title for name, tiebreak in TIEBREAKS.items()},
        languages={
            code: catalogue(code).pgettext("the name of this language", "English") for code in languages()
        },
        variants=VARIANTS.values(),
    )


def _player_form(overview: Overview, message: messages.FormRequest) -> str:
    entrant = overview.stated.entrant(message.name)
    return region("player_form", entrant=entrant or Entrant(""), seen=_version_of_entry(entrant))


def _pairing_form(overview: Overview, message: messages.FormRequest) -> str:
    table = find_table(overview.event, message.table)
    others = round_changes.players_for_exchange(overview.event, table)
    stored = overview.place_of(table.main) if table.records else None
    can_read_photos = overview.folder.capabilities.can_read_photos
    return region(
        "pairing_form",
        game=table,
        seen=message.table,
        stored=stored,
        others=others,
        can_read_photos=can_read_photos,
    )


def _bye_form(overview: Overview, message: messages.FormRequest) -> str:
    event, round = overview.event, message.round
    return region(
        "bye_form",
        round=round,
        chosen=message.name,
        is_swiss=event.plan.is_swiss,
        players=round_changes.players_for_bye(event, round),
        free=round_changes.players_for_new_game(event, round) if round <= event.last_round else [],
        seen=_version_of_round(event, round),
    )


def set_event(overview: Overview, message: messages.EventForm) -> Answer:
    """Save the event's settings, and enter the players whom the director has approved.

    If the form brings new names or an entry list, the settings are checked but nothing is saved yet. The answer is
    then a second form, on which the director ticks the players to enter. That form calls this function again.
    """
    needs_approval = bool(message.names.strip() or message.entries)
    with changing_event(overview, "Settings of the event", dry_run=needs_approval) as (change, answer):
        stated = change.editor.plan()
        _require_unchanged(message.seen, _version_of_settings(stated))
        player_changes.change_settings(change, _settings(message, stated))
        if not needs_approval:
            indexes = _as_list(message.approved, ",", int)
            players = [message.listed[index] for index in indexes if index < len(message.listed)]
            player_changes.enter_players(change, players)
            entered = f", with {counted(len(players), 'player')} entered" if players else ""
            answer["feedback"] = f"The event is saved{entered}."
    if needs_approval:
        return {"feedback": "", "form": {"markup": _approval_form(message)}}
    return answer


def _settings(message: messages.EventForm, stated: Plan) -> dict[str, Any]:
    """Return the form's settings as keys and values of event.yaml."""
    texts = {name: normalise_name(getattr(message, name)) for name in ("title", "date", "place", "arbiter")}
    settings: dict[str, Any] = texts | {"system": message.system, "language": message.language}
    settings |= {"rounds": _as_number(message.rounds), "tiebreaks": message.tiebreaks}
    settings |= {"bye": message.bye, "withdrawals": message.withdrawals}
    game, _, board = message.variant.partition(" ")
    if (variant := find_variant(game, board)) is not find_variant(stated.game, stated.board):
        settings["game"] = None if variant.rules is DEFAULT.rules else variant.rules.name
        settings["board"] = variant.board_name
    return settings


def _approval_form(message: messages.EventForm) -> str:
    """Read the typed names and the uploaded entry list, and return the form on which the director approves them."""
    sources = [Source("the names.txt", message.names.encode(errors="replace"), ReadOptions(encoding="utf-8"))]
    sources += (
        [Source(message.entries.name, message.entries.content, ReadOptions())] if message.entries else []
    )
    with collected_notes() as notes:
        lists = [read_player_list(source) for source in sources if source.data.strip()]
    players = [player for player_list in lists for player in player_list.players]
    doubtful = [row for player_list in lists for row in player_list.doubtful]
    # Nothing is saved yet, so the new form carries the settings and the players in hidden fields.
    kept = message.model_dump(exclude={"names", "entries", "approved", "listed"})
    kept["listed"] = json.dumps([*players, *(row.player for row in doubtful)])
    texts = [note.text for note in notes]
    return region("approval_form", kept=kept, players=players, doubtful=doubtful, notes=texts)


def set_player(overview: Overview, message: messages.PlayerForm) -> Answer:
    """Add, change or remove a player. `message.listed` is the player's present name, and is empty for a new player."""
    name, categories = normalise_name(message.name), _as_list(message.category, ",")
    values = {
        "rating": _as_number(message.rating),
        "club": normalise_name(message.club),
        "category": categories[0] if len(categories) == 1 else categories,
        "also": _as_list(message.also, ";"),
        "until": _as_number(message.last),
        "absent": _as_list(message.absent, r"[,;\s]", _as_number),
        "half-point": _as_list(message.half_point, r"[,;\s]", _as_number),
    }
    # If a new player's first round is left empty, `add_player` lets the player start in the next round.
    if message.listed or message.first.strip():
        values["from"] = None if message.first.strip() == "1" else _as_number(message.first)
    with changing_event(overview, f"Entry of {name}") as (change, answer):
        answer["feedback"] = (
            f"{name} is off the list." if message.remove else f"The entry of {name} is saved."
        )
        if not message.listed:
            player_changes.add_player(change, {"name": name} | values)
            return answer
        _require_unchanged(message.seen, _version_of_entry(change.editor.plan().entrant(message.listed)))
        if message.remove:
            player_changes.remove_player(change, message.listed)
            return answer
        player_changes.change_player(change, message.listed, values)
        if name != message.listed:
            renaming.rename_player(change, message.listed, name)
    return answer


def rename(overview: Overview, message: messages.Renaming) -> Answer:
    with changing_event(overview, f"Renaming of {message.old} to {message.new}") as (change, answer):
        renaming.rename_player(change, message.old, message.new)
        answer["feedback"] = f"{message.old} is now {message.new} in {counted(len(change.edited), 'game')}."
    return answer


def pair(overview: Overview, message: messages.PairRequest) -> Answer:
    description = "Pairing of all rounds" if message.all else f"Pairing of round {overview.event.next_round}"
    with changing_event(overview, description) as (change, answer):
        first, *later = pair_rounds(change, message.all)
        rounds = f"Rounds {first} to {later[-1]} are" if later else f"Round {first} is"
        answer["feedback"] = f"{rounds} paired."
    return answer


def take_back_round(overview: Overview, message: messages.RoundForm) -> Answer:
    with changing_event(overview, f"Taking back of round {message.round}") as (change, answer):
        if round_changes.last_round_to_take_back(change.before) != message.round:
            raise AbandekitError(f"round {message.round} is no longer the last round that is paired")
        answer["feedback"] = f"Round {round_changes.take_back_round(change)} is taken back."
    return answer


def set_result(overview: Overview, message: messages.ResultForm) -> Answer:
    players = find_table(overview.event, message.seen).players.values()
    with changing_event(overview, f"Result of {' vs '.join(players)}") as (change, answer):
        game = find_table(change.before, message.seen)
        score, ruling = message.score.strip(), message.ruling.strip()
        answer["feedback"] = f"{round_changes.set_result(change, game, message.result, score, ruling)}."
    return answer


def exchange(overview: Overview, message: messages.Exchange) -> Answer:
    with changing_event(overview, f"Exchange of {message.name} and {message.other}") as (change, answer):
        round = find_table(change.before, message.seen).round_number
        round_changes.exchange_seats(change, round, message.name, message.other)
        answer["feedback"] = f"{message.name} and {message.other} have changed places."
    return answer


def add_game(overview: Overview, message: messages.NewGame) -> Answer:
    with changing_event(overview, f"Pairing of {message.white} and {message.black}") as (change, answer):
        _require_unchanged(message.seen, _version_of_round(change.before, message.round))
        round_changes.add_game(change, message.round, message.white, message.black)
        answer["feedback"] = f"{message.white} and {message.black} are paired in round {message.round}."
    return answer


def set_bye(overview: Overview, message: messages.ByeForm) -> Answer:
    with changing_event(overview, f"Bye of {message.name} in round {message.round}") as (change, answer):
        _require_unchanged(message.seen, _version_of_round(change.before, message.round))
        round_changes.set_bye(change, message.round, message.name, message.kind)
        answer["feedback"] = f"The bye of {message.name} in round {message.round} is saved."
    return answer


def printout(overview: Overview, message: messages.PrintoutRequest) -> Answer:
    """Return a printout as a download: the report after a round, the pairings for the wall, or a round's scoresheets.

    If `message.round` is empty, the report and the pairings cover all the rounds.
    """
    overview.remarks.require_readable()
    event, format = overview.event, str(message.format)
    with in_language(event.plan.language_or(None)), collected_notes() as notes:
        if message.what == "report":
            content = report_file(overview.ranking_after(message.round), format)
        elif message.what == "list":
            rounds = [event.find_round(message.round)] if message.round else event.rounds
            content = wall_list_file(event, rounds, choice("the format", format, "pdf", "html"))
        else:
            format = choice("the format", format, "pdf", "html", "xlsx")
            content = round_scoresheets(event, event.find_round(message.round), format)
    file = download([event.title, message.round and f"round {message.round}", message.what], format, content)
    return file | {"feedback": "\n".join(f"{sentence(note.text)}." for note in notes)}

"""Explains why a record does not count in the standings, and what the director can do about it.

The explanation and the advice are separate texts. The advice contains command lines, so the workbench, which has
buttons for these corrections, shows only the explanation.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from abandekit.records.doubts import DOUBTS, has_doubts
from abandekit.records.problem import translated_message
from abandekit.records.record import Record
from abandekit.repair.expectation import may_have_a_slip
from abandekit.repair.suggestions import find_differences
from abandekit.support.wording import Phrase
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table, deciding_records
from abandekit.validation.report import first_error


@dataclass(frozen=True)
class LeftOut:
    """A record that was not counted in the standings. `Standings.left_out` lists these records.

    Attributes:
        record: The record.
        reason: One word for programs: `invalid`, `unfinished`, `doubtful`, `unnamed`, `unpaired`, `annulled`, or
            `doubled`. `doubtful` means that the game was read from photos, and has open doubts.
            `doubled` means that the game has another record, which either counts or gives a different result.
        why: The reason as a sentence, such as "it has no result".
        advice: What to do about it, usually with a command line. It may be empty.
        game_counts: True if the game counts all the same, because it has another record.
        needs_attention: False if nothing is wrong, for example if a second scoresheet agrees with the first.
    """

    record: Record
    reason: str
    why: str
    advice: str = ""
    game_counts: bool = False
    needs_attention: bool = True

    @property
    def message(self) -> str:
        """`why` and `advice` as one text."""
        return ". ".join(filter(None, [self.why, self.advice]))


def worth_reporting(left_out: Iterable[LeftOut]) -> list[LeftOut]:
    """Return the records that the director should hear about: those that need attention, and annulled games."""
    return [item for item in left_out if item.needs_attention or item.reason == "annulled"]


def has_invalid_game(left_out: Iterable[LeftOut]) -> bool:
    """Return whether a game is missing from the standings because its record has an error."""
    return any(item.reason == "invalid" and not item.game_counts for item in left_out)


def why_not_counted(table: Table) -> str:
    """Return why a table does not count, or '' if it counts now or will count later.

    The text has no advice in it, so it is also suitable for the visitors of a published site.
    """
    if table.counts or table.is_coming:
        return ""
    if table.state == "invalid":
        return Phrase(
            "the record has an error: {why}", why=translated_message(first_error(table.main.report))
        )
    if table.state == "disputed":
        return Phrase("the records of this game differ in their result")
    if table.state == "doubtful":
        return Phrase("it was read from a photo, and some of its moves are still in doubt")
    if table.state == "unnamed":
        return Phrase("it does not name two players")
    if table.state == "unpaired":
        return f"the pairings of {str(table.round).lower()} have no such game"
    if table.state == "annulled":
        return "a player withdrew after fewer than half of the games, so that player's results are annulled"
    return Phrase("it has no result")


def find_left_out(event: EventState) -> Iterator[LeftOut]:
    """Yield every record of a table that does not count, and every extra record of a table that counts.

    A pairing without a result is skipped, and so is an annulled bye, forfeit or pairing.
    """
    for table in event.all_tables:
        was_played = table.kind == "played" and not table.main.is_blank
        if table.is_coming or table.is_implied or (table.state == "annulled" and not was_played):
            continue
        sources = [source for source in table.sources if not source.is_blank]
        if not table.counts:
            yield from (_explain_uncounted(source, table, event) for source in sources or [table.main])
        elif sources:
            counted = deciding_records(table)[0]
            yield from (_explain_extra(source, table, counted) for source in sources if source is not counted)


def _explain_uncounted(source: EventRecord, table: Table, event: EventState) -> LeftOut:
    """Explain one record of a table that does not count."""
    reason, why = table.state, why_not_counted(table)
    if table.state == "annulled":
        return LeftOut(source.record, reason, why, needs_attention=False)
    if table.state == "unpaired":
        advice = _advise_on_unpaired(source, table, event)
    elif not source.report.valid:
        reason, why, advice = "invalid", first_error(source.report).message, _advise_on_errors(source)
    elif table.state == "disputed":
        return LeftOut(source.record, "doubled", why, _advise_on_dispute(source, table))
    elif table.state == "doubtful":
        advice = f"To make it count, {_advise_on_doubts(source)}"
    elif table.state == "unnamed":
        command = source.command("edit", "--set", "White=NAME", "--set", "Black=NAME")
        advice = f"To make it count, name both players, or write bye as one of the names: {command}"
    else:
        command = source.command("edit", "--set", "Result=RESULT", "--set", "Termination=unrecorded")
        advice = f"To make it count, give its result: {command}"
    return LeftOut(source.record, reason, why, advice)


def _advise_on_doubts(source: EventRecord) -> str:
    command = source.command("edit", "--unset", DOUBTS)
    return f"answer its doubts in the workbench or with scan --confirm. Or check its moves yourself, and then run {command}"


def _advise_on_unpaired(source: EventRecord, table: Table, event: EventState) -> str:
    if paired := [other for other in event.tables if other.pair == table.pair and other.pairing]:
        round = next((other for other in paired if other.is_coming), paired[0]).round_tag
        command = source.command("edit", "--set", f"Round={round.name or round.number}")
        return f"These two players are paired in another round. To make the record count, correct its round: {command}"
    command = source.command("edit", "--set", "TAG=VALUE")
    return f"To make it count, change the pairings, or correct the record's names or round: {command}"


def _advise_on_dispute(source: EventRecord, table: Table) -> str:
    """Return how to make this record's result count: by a ruling, or by removing the other records' rulings."""
    deciding = deciding_records(table)
    if source not in deciding:
        return "The other records of the game decide the result"
    outcome = result = source.result_for(table.players)
    if len(table.players) == 2:
        white, black = table.players["White"], table.players["Black"]
        outcome = {"1-0": f"a win for {white}", "0-1": f"a win for {black}", "1/2-1/2": "a draw"}.get(
            result, result
        )
    rivals = [other for other in deciding if other.is_ruled and other.result_for(table.players) != result]
    commands = " and ".join(rival.command("edit", "--unset", "Ruling") for rival in rivals)
    commands = commands or source.command("edit", "--set", "Ruling=REASON")
    return (
        f"To make it count as {outcome}, which this record gives, let an arbiter's ruling decide: {commands}"
    )


def _explain_extra(source: EventRecord, table: Table, counted: EventRecord) -> LeftOut:
    """Explain an extra record of a game that counts. `counted` is the record that gives the game's result."""
    reason = "doubled" if source.report.valid else "invalid"
    why = f"it is a second record of {counted.name}, which counts"
    if has_doubts(source.record):
        advice = f"To use its moves, {_advise_on_doubts(source)}"
        return LeftOut(
            source.record,
            "doubtful",
            f"{why}, but some of its moves are still in doubt",
            advice,
            game_counts=True,
        )
    if difference := _describe_difference(source, table):
        can_compare = source.record.plies and table.main.record.plies and source is not table.main
        command = source.command("repair", "--against", table.main.record.origin.file)
        advice = f"Compare the two records: {command}" if can_compare else ""
        return LeftOut(source.record, reason, f"{why}, but {difference}", advice, game_counts=True)
    advice = "If it is a second scoresheet, nothing needs to be done"
    if not table.pairing:
        round = (table.round.name or table.round.number) if table.round else 1
        command = source.command("edit", "--set", f"Round={round}.2")
        advice += f". To make it count as another game, number it as game 2 of the round: {command}"
    return LeftOut(source.record, reason, why, advice, game_counts=True, needs_attention=False)


def _describe_difference(source: EventRecord, table: Table) -> str:
    """Return how a record differs from the result, moves and score that count, or '' if it does not differ."""
    result, score = source.result_for(table.players), source.score_for(table.players)
    has_other_result = result not in ("*", table.result)
    if not source.report.valid and has_other_result:
        return f"this record has an error, and gives the result {result}, not {table.result}"
    if not source.report.valid:
        return f"this record has an error: {first_error(source.report).message}"
    if has_other_result:
        # The table counts, so a ruling has overruled this record. The director knows about the difference.
        return ""
    length = len(source.record.plies)
    found = find_differences(source.record.moves, table.main.record.moves[: length + 1] if length else [])
    if found and found[0].at < length:
        return f"the two scoresheets differ at ply {found[0].ply}"
    if score and table.score and score != table.score and source.record.tags.get("Score"):
        return f"this record gives the score {score}, not {table.score}; check both records"
    return ""


def _advise_on_errors(source: EventRecord) -> str:
    """Return the most promising way to make an invalid record count, which depends on the kind of its errors."""
    record, report = source.record, source.report
    codes = {problem.code for problem in report.problems if problem.severity == "error"}
    has_slip = may_have_a_slip(record, report)
    repair = f"To make it count, look for a slip in the moves with {source.command('repair')}"
    if "syntax" in codes and has_slip:
        return repair
    if "syntax" in codes:
        return (
            f"To make it count, correct the text that abandekit validate points out in {record.origin.file}"
        )
    if "bad-tag" in codes or not record.plies:
        return f"To make it count, correct the tag: {source.command('edit', '--set', 'TAG=VALUE')}"
    if codes == {"score-mismatch"} and not report.finished and not has_slip:
        command = source.command("edit", "--set", "Termination=unrecorded")
        return f"If the scoresheet stops before the end of the game, say so to make it count: {command}"
    result = ["--set", "Result=RESULT"] if record.tags.get("Result", "*") == "*" else []
    command = source.command("edit", "--set", "Ruling=REASON", *result)
    return f"{repair}, or let the result stand by an arbiter's ruling: {command}"

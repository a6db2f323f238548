"""Why a record does not count, and what the director can do about it."""

from collections.abc import Iterator
from dataclasses import dataclass

from abandekit.records.problem import for_readers
from abandekit.records.record import Record
from abandekit.repair.expectation import may_have_a_slip
from abandekit.repair.suggestions import differences
from abandekit.support.wording import Phrase
from abandekit.tournament.event_record import EventRecord
from abandekit.tournament.state import EventState
from abandekit.tournament.table import Table, deciding_records
from abandekit.validation.report import first_error


@dataclass(frozen=True)
class LeftOut:
    """A record that does not count by itself: `why`, and the `advice` on what to do, which may name a command.

    `game_counts` says that its game counts all the same, by another record. `needs_attention` is false where
    nothing is wrong, as for a second record that agrees with the first.
    """

    record: Record
    reason: str
    why: str
    advice: str = ""
    game_counts: bool = False
    needs_attention: bool = True

    @property
    def message(self) -> str:
        return ". ".join(filter(None, [self.why, self.advice]))


def why_not_counted(table: Table) -> str:
    """Why a table does not count, in words for anyone."""
    if table.state == "invalid":
        return Phrase("the record has an error: {why}", why=for_readers(first_error(table.main.report)))
    if table.state == "disputed":
        return Phrase("the records of this game differ in their result")
    if table.state == "unnamed":
        return Phrase("it does not name two players")
    if table.state == "unpaired":
        return f"the pairings of {str(table.round).lower()} have no such game"
    if table.state == "annulled":
        return "a player withdrew after under half of the games, so that player's results are annulled"
    return Phrase("it has no result")


def left_out_of(event: EventState) -> Iterator[LeftOut]:
    for table in event.all_tables:
        if (
            table.is_coming
            or table.is_implied
            or (table.state == "annulled" and (table.kind != "played" or table.main.is_blank))
        ):
            continue
        sources = [own for own in table.sources if not own.is_blank] or [table.main]
        counted = deciding_records(table)[:1] if table.counts else []
        for source in (own for own in sources if own not in counted and not (own.is_blank and table.counts)):
            yield _spare(source, table, counted[0]) if counted else _uncounted(source, table, event)


def _uncounted(source: EventRecord, table: Table, event: EventState) -> LeftOut:
    reason, why = table.state, why_not_counted(table)
    if table.state == "annulled":
        return LeftOut(source.record, reason, why, needs_attention=False)
    if table.state == "unpaired":
        advice = _advice_on_unpaired(source, table, event)
    elif not source.report.valid:
        reason, why, advice = "invalid", first_error(source.report).message, _advice_on_errors(source)
    elif table.state == "disputed":
        return LeftOut(source.record, "doubled", why, _advice_on_dispute(source, table))
    elif table.state == "unnamed":
        naming = source.command("edit", "--set", "White=NAME", "--set", "Black=NAME")
        advice = f"To make it count, name them, or one as bye: {naming}"
    else:
        setting = source.command("edit", "--set", "Result=RESULT", "--set", "Termination=unrecorded")
        advice = f"To make it count, give its result: {setting}"
    return LeftOut(source.record, reason, why, advice)


def _advice_on_unpaired(source: EventRecord, table: Table, event: EventState) -> str:
    if paired := [own for own in event.tables if own.pair == table.pair and own.pairing]:
        round = next((own for own in paired if own.is_coming), paired[0]).round_tag
        setting = source.command("edit", "--set", f"Round={round.name or round.number}")
        return f"These two are paired in another round. To make it count, correct its round: {setting}"
    setting = source.command("edit", "--set", "TAG=VALUE")
    return f"To make it count, change the pairings, or correct its names or its round: {setting}"


def _advice_on_dispute(source: EventRecord, table: Table) -> str:
    if source not in deciding_records(table):
        return "This record does not decide it"
    result = source.result_for(table.players)
    outcome = {"1-0": "a win for {White}", "0-1": "a win for {Black}", "1/2-1/2": "a draw"}.get(
        result, result
    )
    outcome = outcome.format_map(table.players) if len(table.players) == 2 else result
    rivals = [
        own for own in deciding_records(table) if own.is_ruled and own.result_for(table.players) != result
    ]
    commands = [own.command("edit", "--unset", "Ruling") for own in rivals]
    ruling = " and ".join(commands) or source.command("edit", "--set", "Ruling=REASON")
    return f"To make it count as {outcome}, as this record says, let a ruling decide: {ruling}"


def _spare(source: EventRecord, table: Table, counted: EventRecord) -> LeftOut:
    """A further record of a game that counts."""
    reason = "doubled" if source.report.valid else "invalid"
    why = f"it is a second record of {counted.name}, which counts"
    if difference := _difference(source, table):
        command = source.command("repair", "--against", table.main.record.origin.file)
        advice = (
            f"Compare them: {command}"
            if source.record.plies and table.main.record.plies and source is not table.main
            else ""
        )
        return LeftOut(source.record, reason, f"{why}, but {difference}", advice, game_counts=True)
    advice = "A second sheet needs nothing done"
    if not table.pairing:
        round = table.round.name or table.round.number if table.round else 1
        advice += f". To make it count as another game, number it: {source.command('edit', '--set', f'Round={round}.2')}"
    return LeftOut(source.record, reason, why, advice, game_counts=True, needs_attention=False)


def _difference(source: EventRecord, table: Table) -> str:
    """How a record differs from what counts, or ''. What a ruling has set aside is no news."""
    result, score, main = source.result_for(table.players), source.score_for(table.players), table.main
    if result not in ("*", table.result):
        is_overruled = source.report.valid
        return (
            ""
            if is_overruled
            else f"this record has an error, and gives the result {result}, not {table.result}"
        )
    if not source.report.valid:
        return f"this record has an error: {first_error(source.report).message}"
    shorter = len(source.record.plies)
    differing = differences(source.record.moves, main.record.moves[: shorter + 1] if shorter else [])
    if differing and differing[0].at < shorter:
        return f"the two sheets differ at ply {differing[0].ply}"
    if score and table.score and score != table.score and source.record.tags.get("Score"):
        return f"this record gives the score {score}, not {table.score}; check both"
    return ""


def _advice_on_errors(source: EventRecord) -> str:
    record, report = source.record, source.report
    codes = {problem.code for problem in report.problems if problem.severity == "error"}
    has_slip = may_have_a_slip(record, report)
    if "syntax" in codes and has_slip:
        return f"To make it count, look for a slip with {source.command('repair')}"
    if "syntax" in codes:
        return f"To make it count, mend the text that abandekit validate shows in {record.origin.file}"
    if "bad-tag" in codes or not record.plies:
        return f"To make it count, correct the tag: {source.command('edit', '--set', 'TAG=VALUE')}"
    if codes == {"score-mismatch"} and not report.finished and not has_slip:
        unrecorded = source.command("edit", "--set", "Termination=unrecorded")
        return f"To make it count, say that the sheet stops early, if it does: {unrecorded}"
    result = ["--set", "Result=RESULT"] if record.tags.get("Result", "*") == "*" else []
    ruling = source.command("edit", "--set", "Ruling=REASON", *result)
    return f"To make it count, look for a slip with {source.command('repair')}, or let the result stand: {ruling}"

"""Reads dates as people write them in English, German and Italian, such as `2026-12-25` or `25. Dezember 2026`."""

import calendar
import re
from datetime import date
from functools import lru_cache

from abandekit.support.errors import AbandekitError
from abandekit.support.wording import quoted

_MONTHS = (
    *("january januar jänner gennaio", "february februar febbraio", "march märz maerz marzo", "april aprile"),
    *("may mai maggio", "june juni giugno", "july juli luglio", "august agosto", "september settembre"),
    *("october oktober ottobre", "november novembre", "december dezember dicembre"),
)
# Any text after this many characters is ignored.
_MAX_LENGTH = 60
# The value of a year, month or day that is left out or is written with question marks.
_UNKNOWN = 0
_TO = r"(?: (?:to|until|bis|al) | ?[–—] ?| - | ?\.\. ?)"
# A range such as `6.-7.3.2027`. The groups are the first day, the last day, and the month with the year.
_DAYS_OF_A_MONTH = re.compile(rf"([0-9]{{1,2}})\.?(?:{_TO}|-)([0-9]{{1,2}})([. ].*[0-9]{{4}})")
_BETWEEN_DAYS = re.compile(rf"{_TO}|(?<=\.)-|(?<=\.[0-9]{{4}})-|(?<=-[0-9]{{2}}) ?/ ?(?=[0-9]{{4}})")


def _named_month(text: str) -> int | None:
    """Return the number of the month that the text names in full or in short, or None if it names no month.

    The last name counts, because in the Italian `mar 25 dic 2026` the `mar` means Tuesday and not March.
    """
    for word in reversed(re.findall(r"[^\W\d]{3,}", text.lower())):
        for number, names in enumerate(_MONTHS, 1):
            if any(name.startswith(word) for name in names.split()):
                return number
    return None


def _year_month_day(text: str) -> list[int]:
    """Return the year, the month and the day in that order, or as many of them as the text gives."""
    written = re.findall(r"[0-9]+|\?+", text)
    if len(written) == 1 and len(written[0]) == len("20261225"):
        written = [written[0][:4], written[0][4:6], written[0][6:]]
    numbers = [int(part) if part.isdigit() else _UNKNOWN for part in written]
    month = _named_month(text)
    if numbers and numbers[0] < 1000:
        numbers.reverse()
        # In 01.02.2026 the day always comes first. In 01/02/2026 the order depends on the writer's country.
        if len(numbers) == 3 and not month and "." not in text:
            numbers[1:] = _month_and_day(numbers[1], numbers[2], text)
    return [*numbers[:1], month, *numbers[1:]] if month else numbers


def _month_and_day(first: int, second: int, text: str) -> list[int]:
    if first != second and max(first, second) <= 12:
        raise AbandekitError(
            f"the day and the month in {quoted(text)} could be either way round; write the date like 2026-12-25"
        )
    return sorted([first, second])


def parse_date(text: str) -> tuple[date, date]:
    """Return the first and the last day that a date can mean. The two differ if only a month or a year is given.

    Raises AbandekitError if the text is not a date, or if its day and month cannot be told apart.

    >>> parse_date("25 Dec 2026")
    (datetime.date(2026, 12, 25), datetime.date(2026, 12, 25))
    >>> parse_date("2026.02.??")
    (datetime.date(2026, 2, 1), datetime.date(2026, 2, 28))
    """
    numbers = _year_month_day(re.sub(r"[T ][0-9]{1,2}:.*", "", text.strip()[:_MAX_LENGTH]))
    try:
        year, month, day = numbers + [_UNKNOWN] * (3 - len(numbers))
        if year < 1000:
            raise ValueError(year)
        if month == _UNKNOWN:
            return date(year, 1, day or 1), date(year, 12, day or 31)
        return date(year, month, day or 1), date(year, month, day or calendar.monthrange(year, month)[1])
    except (ValueError, OverflowError):
        raise AbandekitError(f"{quoted(text)} is not a date such as 2026-12-25") from None


def parse_period(text: str) -> tuple[date, date]:
    """Return the first and the last day of a range, such as `2027-03-06 to 2027-03-07` or `6.-7.3.2027`.

    A single date is accepted too. Raises AbandekitError if a date cannot be read or the range runs backwards.
    """
    if days := _DAYS_OF_A_MONTH.fullmatch(text.strip()):
        ends = [days[1] + days[3], days[2] + days[3]]
    else:
        ends = _BETWEEN_DAYS.split(text.strip(), maxsplit=1)
    last = parse_date(ends[-1])[1]
    first = parse_date(ends[0] if re.search("[0-9]{4}", ends[0]) else f"{ends[0]} {last.year}")[0]
    if last < first:
        raise AbandekitError(f"{quoted(text)} ends before it begins")
    return first, last


@lru_cache(maxsize=4096)
def days_of(text: str) -> tuple[date, date] | None:
    """Return the first and the last day that a date can mean, or None if the date is unreadable or ambiguous."""
    try:
        return parse_date(text)
    except AbandekitError:
        return None

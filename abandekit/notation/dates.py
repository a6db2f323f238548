"""Dates as people write them."""

import calendar
import re
from datetime import date

from abandekit.support.errors import AbandekitError
from abandekit.support.wording import quoted

_MONTHS = (
    *("january januar jänner gennaio", "february februar febbraio", "march märz maerz marzo", "april aprile"),
    *("may mai maggio", "june juni giugno", "july juli luglio", "august agosto", "september settembre"),
    *("october oktober ottobre", "november novembre", "december dezember dicembre"),
)
_LONGEST = 60
# Stands for a part that is written with question marks, or left out.
_UNKNOWN = 0
_TO = r"(?: (?:to|until|bis|al) | ?[–—] ?| - | ?\.\. ?)"
# The first day, the last day, and the month and year that they share.
_DAYS_OF_A_MONTH = re.compile(rf"([0-9]{{1,2}})\.?(?:{_TO}|-)([0-9]{{1,2}})([. ].*[0-9]{{4}})")
_BETWEEN_DAYS = re.compile(rf"{_TO}|(?<=\.)-|(?<=\.[0-9]{{4}})-|(?<=-[0-9]{{2}}) ?/ ?(?=[0-9]{{4}})")


def _named_month(text: str) -> int | None:
    """A month's name or its beginning. The last one counts, as the Italian `mar` in front is Tuesday."""
    for word in reversed(re.findall(r"[^\W\d]{3,}", text.lower())):
        for number, names in enumerate(_MONTHS, 1):
            if any(name.startswith(word) for name in names.split()):
                return number
    return None


def _year_month_day(text: str) -> list[int]:
    """The year, month and day, or as many of them as the text gives."""
    written = re.findall(r"[0-9]+|\?+", text)
    if len(written) == 1 and len(written[0]) == len("20261225"):
        written = [written[0][:4], written[0][4:6], written[0][6:]]
    numbers = [int(part) if part.isdigit() else _UNKNOWN for part in written]
    month = _named_month(text)
    if numbers and numbers[0] < 1000:
        numbers.reverse()
        # With dots the day comes first. With other separators, it depends on the country.
        if len(numbers) == 3 and not month and "." not in text:
            numbers[1:] = _month_and_day(numbers[1], numbers[2], text)
    return [*numbers[:1], month, *numbers[1:]] if month else numbers


def _month_and_day(first: int, second: int, text: str) -> list[int]:
    if first != second and max(first, second) <= 12:
        raise AbandekitError(f"in {quoted(text)} day and month could be either way round; write 2026-12-25")
    return sorted([first, second])


def parse_date(text: str) -> tuple[date, date]:
    """The first and last day that a date, a month or a year can mean. Raises AbandekitError."""
    numbers = _year_month_day(re.sub(r"[T ][0-9]{1,2}:.*", "", text.strip()[:_LONGEST]))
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
    """The first and last day of a date, or of a range such as `2027-03-06 to 2027-03-07` or `6.-7.3.2027`."""
    if days := _DAYS_OF_A_MONTH.fullmatch(text.strip()):
        ends = [days[1] + days[3], days[2] + days[3]]
    else:
        ends = _BETWEEN_DAYS.split(text.strip(), maxsplit=1)
    last = parse_date(ends[-1])[1]
    first = parse_date(ends[0] if re.search("[0-9]{4}", ends[0]) else f"{ends[0]} {last.year}")[0]
    if last < first:
        raise AbandekitError(f"{quoted(text)} ends before it begins")
    return first, last

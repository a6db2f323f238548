"""Dates as people write them."""

import calendar
import re
from datetime import date

from abandekit.english import quoted
from abandekit.errors import AbandekitError

_MONTHS = [
    *("jan gen", "feb", "mar mär", "apr", "may mai mag", "jun giu"),
    *("jul lug", "aug ago", "sep set", "oct okt ott", "nov", "dec dez dic"),
]
_MONTH_NUMBERS = {stem: number for number, stems in enumerate(_MONTHS, 1) for stem in stems.split()}


def parse_date(text: str) -> tuple[date, date]:
    """The first and last day that a date, a month or a year can mean. Raises AbandekitError."""
    without_time = re.sub(r"[T ][0-9]{1,2}:.*", "", text.strip()[:60])
    numbers = [int(digits) for digits in re.findall(r"[0-9]+", without_time)]
    months = [
        _MONTH_NUMBERS[word[:3]]
        for word in re.findall(r"[^\W\d]{3,}", without_time.lower())
        if word[:3] in _MONTH_NUMBERS
    ]
    if len(numbers) == 1 and numbers[0] > 10**7:
        numbers = [numbers[0] // 10**4, numbers[0] // 100 % 100, numbers[0] % 100]
    if numbers and numbers[0] < 1000:
        numbers.reverse()
        if len(numbers) == 3 and not months and "." not in text:
            if numbers[1] != numbers[2] and max(numbers[1:]) <= 12:
                raise AbandekitError(
                    f"in {quoted(text)} day and month could be either way round; write 2026-12-25"
                )
            numbers[1:] = sorted(numbers[1:])
    numbers[1:1] = months[:1]
    try:
        year, month, day = numbers + [0] * (3 - len(numbers))
        if year < 1000:
            raise ValueError(year)
        last_day = day or calendar.monthrange(year, month or 12)[1]
        return date(year, month or 1, day or 1), date(year, month or 12, last_day)
    except (ValueError, OverflowError):
        raise AbandekitError(f"{quoted(text)} is not a date such as 2026-12-25") from None

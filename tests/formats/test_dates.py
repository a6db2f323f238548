import pytest

from abandekit import AbandekitError
from abandekit.notation.dates import parse_date


@pytest.mark.parametrize(
    "text",
    [
        "2026-12-25",
        "2026.12.25",
        "25.12.2026",
        "25/12/2026",
        "12/25/2026",
        "20261225",
        "25 Dec 2026",
        "December 25, 2026",
        "25. Dezember 2026",
        "Martedì 25 dicembre 2026",
        "mar 25 dic 2026",
        "2026-12-25T09:55:34Z",
    ],
)
def test_spellings_of_a_day(text):
    assert [str(day) for day in parse_date(text)] == ["2026-12-25"] * 2


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("2026.??.??", "2026-01-01 2026-12-31"),
        ("2026.??.05", "2026-01-05 2026-12-05"),
        ("??.02.2024", "2024-02-01 2024-02-29"),
        ("2024-02", "2024-02-01 2024-02-29"),
    ],
)
def test_an_incomplete_date_gives_its_first_and_last_possible_day(text, span):
    assert " ".join(map(str, parse_date(text))) == span


@pytest.mark.parametrize(
    ("text", "cause"), [("01/02/2026", "either way"), ("2026-13-01", "not a date"), ("", "not a date")]
)
def test_ambiguous_and_impossible_dates_are_refused(text, cause):
    with pytest.raises(AbandekitError, match=cause):
        parse_date(text)

"""Backslash escapes, which let tags and comments hold any text."""

import re

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff"


def by_code(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def unescape(text: str) -> str:
    if "\\" not in text:
        return text
    escape = r'\\(?:([\\"{}])|u(?![dD][89a-fA-F])([0-9a-fA-F]{4}))'
    return re.sub(escape, lambda match: match[1] or chr(int(match[2], 16)), text)


def escape_name(name: str) -> str:
    return re.sub(rf"""[\s"“”„«»‘’‚'\[\]\\{_CONTROLS}]""", by_code, name)


def escape_value(value: str) -> str:
    value = value.replace("\\", "\\\\").replace('"', '\\"')
    return value if value.isprintable() else re.sub(rf"[\n{_CONTROLS}]", by_code, value)


def escape_comment(comment: str) -> str:
    """Reading trims a comment, so white space at its ends is escaped. So is a first quote: {" begins JSON."""
    comment = comment.replace("\\", "\\\\").replace("{", "\\{").replace("}", "\\}")
    return re.sub(rf'\A[\s"]|\s\Z|[{_CONTROLS}]', by_code, comment)

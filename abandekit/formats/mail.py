"""Reading and changing a saved mail (.eml), which is treated like a folder of files: its text and its attachments."""

import base64
import codecs
import quopri
import re
from collections.abc import Iterator, Mapping
from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import PureWindowsPath
from typing import Any

from abandekit.formats.source import Source
from abandekit.formats.zips import unpacking
from abandekit.support.errors import CannotEdit

_BLOCK_ELEMENTS = ("p", "div", "pre", "tr", "li", "h1", "h2", "h3", "blockquote")
# Mail programs declare these character sets without checking the text, so the real encoding has to be detected.
_UNRELIABLE_CHARSETS = ("us-ascii", "unknown-8bit")


def _content_parts(message: Any) -> Iterator[EmailMessage]:
    """Yield the parts of a mail that have content, including the parts of forwarded mails.

    If a text is there both as plain text and as HTML, yield only the plain text.
    """
    if not message.is_multipart():
        yield message
        return
    text = message.get_body(("plain", "html")) if message.get_content_subtype() == "alternative" else None
    for part in (leaf for child in message.get_payload() for leaf in _content_parts(child)):
        if text is None or part is text or part.get_filename():
            yield part


def _named_parts(mail: Source) -> dict[str, EmailMessage]:
    """Return the parts of a mail by name.

    The first text has the name of the mail itself, such as `a.eml`. The other parts are named like files in a
    folder, such as `a.eml/game.agn` and `a.eml/text-3.txt`.
    """
    parts: dict[str, EmailMessage] = {}
    with unpacking("mail"):
        message = message_from_bytes(mail.data.removeprefix(codecs.BOM_UTF8), policy=policy.default)
        for number, part in enumerate(_content_parts(message), 1):
            file = PureWindowsPath(part.get_filename() or "").name
            if is_body(part):
                name = f"{mail.name}/text-{number}.txt" if mail.name in parts else mail.name
            else:
                name = f"{mail.name}/{file or part.get_content_type()}"
            parts[f"{mail.name}/{number}-{file}" if name in parts else name] = part
    # Put the text first, so that its games have the same numbers whether the text is read alone or with the
    # attachments.
    return dict(sorted(parts.items(), key=lambda entry: entry[0] != mail.name))


def is_body(part: EmailMessage) -> bool:
    """Return whether the part is the body of the mail, and not an attachment."""
    return part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()


def _content(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _without_markup(html: Source) -> Source:
    """Convert the HTML body of a mail to plain text, with a line for each paragraph and tabs between a table's
    cells.
    """
    from lxml import etree
    from lxml.html import HTMLParser, document_fromstring

    page = document_fromstring(f"<p>{html.text()}".encode(), HTMLParser(encoding="utf-8"))
    for element in list(page.iter("style", "script", "title")):
        element.drop_tree()
    # Outside <pre>, any run of white space counts as one space. A \r marks the start or end of a block element, and
    # each run of these marks becomes one line break below.
    for element in page.iter():
        keeps_lines = next(element.iterancestors("pre"), None) is not None
        text, tail = element.text or "", element.tail or ""
        text = text if keeps_lines or element.tag == "pre" else re.sub(r"\s+", " ", text)
        tail = tail if keeps_lines else re.sub(r"\s+", " ", tail)
        edge = "\r" if element.tag in _BLOCK_ELEMENTS else "\t" if element.tag in ("td", "th") else ""
        element.text, element.tail = edge.strip("\t") + text, ("\n" if element.tag == "br" else edge) + tail
    text = re.sub(r"\n?(?: *\r)+ *", "\n", "".join(page.itertext(etree.Element)))
    return Source(html.name, text.encode(), html.options._replace(encoding="utf-8"))


def files_in_mail(mail: Source) -> Iterator[tuple[Source, bool]]:
    """Yield each part of a mail as a decoded file, together with whether the part is a body and not an attachment."""
    for name, part in _named_parts(mail).items():
        # Ignore the character set of an attachment, so that it is read in the same way as after saving it to disk.
        charset = part.get_content_charset() if is_body(part) else None
        encoding = mail.options.encoding or (None if charset in _UNRELIABLE_CHARSETS else charset)
        file = Source(name, _content(part), mail.options._replace(encoding=encoding))
        is_html = is_body(part) and part.get_content_subtype() == "html"
        yield _without_markup(file) if is_html else file, is_body(part)


def mail_with(mail: Source, contents: Mapping[str, bytes]) -> bytes:
    """Return the mail's bytes with the parts that `contents` names replaced. Every other byte stays unchanged.

    Raise CannotEdit if one of those parts is HTML.
    """
    data = mail.data
    line_end = b"\r\n" if b"\r\n" in data else b"\n"
    for name, part in _named_parts(mail).items():
        if name not in contents:
            continue
        if part.get_content_subtype() == "html":
            raise CannotEdit(f"{name} is written in HTML; convert the mail to AGN, and edit that file")
        transfer = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
        is_encoded = transfer in ("base64", "quoted-printable")
        old = str(part.get_payload()).encode(errors="replace") if is_encoded else _content(part)
        new = contents[name]
        if transfer == "base64":
            new = base64.encodebytes(new).rstrip().replace(b"\n", line_end) + old[len(old.rstrip()) :]
        elif transfer == "quoted-printable":
            new = _quoted_printable(new, old)
        # The email module gives no offsets, so search for the old content after the blank line that ends a header.
        before, blank_line, after = data.partition(2 * line_end + old)
        if not contents[name].isascii():
            before = _labelled_as_utf8(before)
        data = before + 2 * line_end + new + after if blank_line else data
    return data


def _labelled_as_utf8(start: bytes) -> bytes:
    """Change the last header in `start` to declare UTF-8 and 8-bit content, if it declares ASCII and 7-bit content."""
    earlier, boundary, header = start.rpartition(b"\n--")
    header = re.sub(rb'(?i)(charset="?)us-ascii', rb"\1utf-8", header)
    return earlier + boundary + re.sub(rb"(?im)^(content-transfer-encoding: *)7bit", rb"\g<1>8bit", header)


def _quoted_printable(content: bytes, old: bytes) -> bytes:
    """Encode `content` as quoted-printable. Unchanged lines keep the exact form that they have in `old`."""
    whole_lines = re.findall(rb"(?:=\r?\n|[^\n])*\n?", old)
    known = {quopri.decodestring(line): line for line in whole_lines}
    lines = content.splitlines(keepends=True)
    return b"".join(known.get(line) or quopri.encodestring(line) for line in lines)

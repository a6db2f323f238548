"""A saved mail as the files that it holds: its text, and its attachments."""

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

_BLOCKS = ("p", "div", "pre", "tr", "li", "h1", "h2", "h3", "blockquote")
# What mail programs call a text that they have not looked into.
_NO_CHARSETS = ("us-ascii", "unknown-8bit")


def _leaves(message: Any) -> Iterator[EmailMessage]:
    """The parts that have content, also in forwarded mails. Of the forms of one text, the plainest is taken."""
    if not message.is_multipart():
        yield message
        return
    forms = message.get_payload()
    text = message.get_body(("plain", "html")) if message.get_content_subtype() == "alternative" else None
    for part in (leaf for form in forms for leaf in _leaves(form)):
        if text is None or part is text or part.get_filename():
            yield part


def _named_parts(mail: Source) -> dict[str, EmailMessage]:
    """A mail's parts by name. The first text has the mail's own, and the others are named as in a folder."""
    parts: dict[str, EmailMessage] = {}
    with unpacking("mail"):
        message = message_from_bytes(mail.data.removeprefix(codecs.BOM_UTF8), policy=policy.default)
        for number, part in enumerate(_leaves(message), 1):
            file = PureWindowsPath(part.get_filename() or "").name
            if is_text(part):
                name = f"{mail.name}/text-{number}.txt" if mail.name in parts else mail.name
            else:
                name = f"{mail.name}/{file or part.get_content_type()}"
            parts[f"{mail.name}/{number}-{file}" if name in parts else name] = part
    # The text comes first, so that its games have the same numbers in it and in the whole mail.
    return dict(sorted(parts.items(), key=lambda entry: entry[0] != mail.name))


def is_text(part: EmailMessage) -> bool:
    """Whether the part is the mail's own words, and no attachment."""
    return part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()


def _content(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""


def _without_markup(html: Source) -> Source:
    from lxml import etree
    from lxml.html import HTMLParser, document_fromstring

    page = document_fromstring(f"<p>{html.text()}".encode(), HTMLParser(encoding="utf-8"))
    for element in list(page.iter("style", "script", "title")):
        element.drop_tree()
    # White space is one space, except in <pre>. \r stands for the edge of a block, and several make one line end.
    for element in page.iter():
        keeps_lines = next(element.iterancestors("pre"), None) is not None
        text, tail = element.text or "", element.tail or ""
        text = text if keeps_lines or element.tag == "pre" else re.sub(r"\s+", " ", text)
        tail = tail if keeps_lines else re.sub(r"\s+", " ", tail)
        edge = "\r" if element.tag in _BLOCKS else "\t" if element.tag in ("td", "th") else ""
        element.text, element.tail = edge.strip("\t") + text, ("\n" if element.tag == "br" else edge) + tail
    text = re.sub(r"\n?(?: *\r)+ *", "\n", "".join(page.itertext(etree.Element)))
    return Source(html.name, text.encode(), html.options._replace(encoding="utf-8"))


def files_in_mail(mail: Source) -> Iterator[tuple[Source, bool]]:
    """Each part, decoded, and whether it is the mail's own words."""
    for name, part in _named_parts(mail).items():
        # An attachment is read as it would be once saved.
        charset = part.get_content_charset() if is_text(part) else None
        encoding = mail.options.encoding or (None if charset in _NO_CHARSETS else charset)
        file = Source(name, _content(part), mail.options._replace(encoding=encoding))
        is_html = is_text(part) and part.get_content_subtype() == "html"
        yield _without_markup(file) if is_html else file, is_text(part)


def mail_with(mail: Source, contents: Mapping[str, bytes]) -> bytes:
    """The mail with new contents for the parts of these names. All else keeps its bytes."""
    data = mail.data
    line_end = b"\r\n" if b"\r\n" in data else b"\n"
    for name, part in _named_parts(mail).items():
        if name not in contents:
            continue
        if part.get_content_subtype() == "html":
            raise CannotEdit(f"{name} is HTML; convert the mail to another format")
        transfer = str(part.get("Content-Transfer-Encoding", "")).strip().lower()
        is_encoded = transfer in ("base64", "quoted-printable")
        old = str(part.get_payload()).encode(errors="replace") if is_encoded else _content(part)
        new = contents[name]
        if transfer == "base64":
            new = base64.encodebytes(new).rstrip().replace(b"\n", line_end) + old[len(old.rstrip()) :]
        elif transfer == "quoted-printable":
            new = _quoted_printable(new, old)
        # The email module does not tell where a part stands. It follows the blank line that ends its header.
        before, blank_line, after = data.partition(2 * line_end + old)
        if not contents[name].isascii():
            before = _labelled_as_utf8(before)
        data = before + 2 * line_end + new + after if blank_line else data
    return data


def _labelled_as_utf8(start: bytes) -> bytes:
    """The start of a mail, where its last header no longer promises that only ASCII follows."""
    earlier, boundary, header = start.rpartition(b"\n--")
    header = re.sub(rb'(?i)(charset="?)us-ascii', rb"\1utf-8", header)
    return earlier + boundary + re.sub(rb"(?im)^(content-transfer-encoding: *)7bit", rb"\g<1>8bit", header)


def _quoted_printable(content: bytes, old: bytes) -> bytes:
    """The content in this encoding, in which each line that is as it was keeps its `old` form."""
    whole_lines = re.findall(rb"(?:=\r?\n|[^\n])*\n?", old)
    known = {quopri.decodestring(line): line for line in whole_lines}
    return b"".join(
        known.get(line) or quopri.encodestring(line) for line in content.splitlines(keepends=True)
    )

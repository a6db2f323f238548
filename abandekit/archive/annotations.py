"""Combines the annotations of two records of the same moves, for `find --unique` and `convert --merge`."""

from abandekit.records.record import Ply, Variation


def joined_comments(*comments: str) -> str:
    """Return the comments as one comment with several paragraphs. A repeated paragraph is kept only once."""
    paragraphs: dict[str, str] = {}
    for comment in filter(None, comments):
        for paragraph in comment.split("\n\n"):
            paragraphs.setdefault(" ".join(paragraph.split()), paragraph)
    return "\n\n".join(paragraphs.values())


def combined_ply(ply: Ply, other: Ply) -> Ply:
    """Return `ply` with the annotations of `other` added. A ply has only one mark, so a second mark becomes a comment."""
    if not (other.mark or other.comment or other.variations or other.glyphs) or ply == other:
        return ply
    mark = ply.mark or other.mark
    second_mark = f"Also marked {other.mark}" if other.mark not in ("", mark) else ""
    lines = list(ply.variations)
    places = {tuple(step.move for step in line.plies): index for index, line in enumerate(lines)}
    for line in other.variations:
        index = places.get(tuple(step.move for step in line.plies))
        if index is None:
            lines.append(line)
        else:
            lines[index] = combined_line(lines[index], line)
    comment = joined_comments(ply.comment, other.comment, second_mark)
    return Ply(ply.move, mark, comment, tuple(lines), tuple(dict.fromkeys(ply.glyphs + other.glyphs)))


def combined_line(line: Variation, other: Variation) -> Variation:
    """Return `line` with the annotations of `other` added. The two lines must have the same moves."""
    return Variation(
        tuple(map(combined_ply, line.plies, other.plies)),
        joined_comments(line.comment, other.comment),
        joined_comments(line.comment_after, other.comment_after),
    )

"""Hashes of values. Bookmarks, the addresses of pages and exported games store them, so they must never change."""

import hashlib


def digest_of(value: object) -> str:
    """Return the SHA-256 hash of a value's `repr`, in hexadecimal digits."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()

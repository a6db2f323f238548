"""AGN, the native text format.

`reader` cuts a file into games, where `boundaries` says that they part. `shortcut` reads a clean game in one
step. Any other goes the plain road: `lexer`, `columns`, `syntax`, and then `builder`, which makes the record.
"""

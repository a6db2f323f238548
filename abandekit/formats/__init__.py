"""Reading and writing game records in every file format.

`reading` is the entry point. It finds the files (`folders`), unpacks zips and mails (`packed`), and asks `catalog`
which format each file has. The format's reader then turns the file's content, a `Source`, into records. The readers
and writers are in `agn` for the native text format, `documents` for JSON and YAML, `spreadsheets`, `abstract_play`
and `ludii`.

A reader reports the text that it cannot understand in the record's `problems`. It never checks whether the moves
are legal, which is the job of the package `validation`.
"""

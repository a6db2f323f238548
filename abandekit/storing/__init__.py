"""Puts records into files.

- `writing` writes a new file.
- `saving` saves edited records in place, which changes only the edited text or cells of their files.
- `removal` removes a game from its file, and finds the backups from which games can be restored.
- `converted_copies` copies a workbook to AGN, for the bundle, which cannot write into workbooks.
- `corrections` changes a record's tags, and checks the new values.

To follow an edit in place, read `changes` for the shared terms, then `editing` for the check that every edit must
pass. The other modules are the editors of the formats. Start with `agn_editor`, which all the other editors use.
"""

"""Reading and writing JSON, JSON Lines and YAML, which all store a game as the same mapping.

    {"tags": {"White": "Club B"}, "moves": ["d4", {"move": "d5", "mark": "!"}, "e4"]}

`json_text` and `yaml_text` know the syntax of their formats, and each provides a cursor that steps through a file.
`walk` uses a cursor to find the games, one at a time. `mapping` turns each game into a record, and a record back
into a mapping. `outline` finds where a value is written in the text, which is needed to report a problem or to edit
the file in place.
"""

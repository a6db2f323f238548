"""Reading and writing AGN, the Abande Game Notation, which is abandekit's native text format.

    [White "Club B"]
    [Black "Club A"]

    d4 1. d5 e4 2. c3 {solid} b2!? (2... c4 3. b2) 3. d5-d4 0-1

`reader` splits a file into games, and asks `boundaries` where each game ends. A game in the regular form that
programs write is then read by `fast_path`, with a few string operations. Every other game goes through the full
parser, which has four steps:

1. `lexer` splits the text into tokens.
2. `columns` puts the tokens into playing order, if the moves are written as a table.
3. `syntax` parses the tokens with the grammar in `grammar/agn.lark`.
4. `builder` makes the record and lists its problems, with `tags` reading the tags and the result.

`writer` turns records back into text.
"""

"""Reading and writing games in spreadsheets: CSV, TSV, XLSX and ODS.

`delimited`, `xlsx` and `ods` read their file formats into rows of cells, which `cells` defines. A CSV or TSV file
counts as one worksheet. `layouts` finds each worksheet's header row, and decides which of two layouts it has. In a
`game_list` each row is a game, and in a `scoresheet` the whole worksheet is one game.

Both layouts collect the cells of a game in `game_cells`, which joins the moves into AGN text and has the AGN reader
make the record. `delimited` and `xlsx_writer` write games, always as a game list. ODS is only read here.
"""

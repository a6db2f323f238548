"""Running a tournament: from a folder of files to the standings and the next round's pairings.

Terms:
    event: One tournament. It is stored as a folder, which contains game records and, optionally, `event.yaml`.
    plan: The event's settings and its list of players (`Plan`). The *stated* plan is what `event.yaml` says,
        which may be nothing. The *complete* plan also has everything that had to be guessed from the games.
    entrant: One player of the plan, with a rating, a pairing number and the rounds that the player misses.
    table: One game or one bye of a round, together with all the records of it (`Table`). A game may have
        three records, for example: a row in `round-2.csv`, and a scoresheet from each player.
    bye: A round in which a player has no opponent. It gives 1, ½ or 0 points, depending on its kind.
    pairing: A record that says who is to play whom in a round, such as a row of `round-2.csv`.
    group: Players who are ranked together. Most events have only one group.

From a folder to an `EventState` (`state.state_of` does steps 2 to 5):
    1. `event_folder` reads the records and the stated plan.
    2. `event_record` validates each record, and finds its players, its round and its table number.
    3. `seating` decides which records describe the same game. `table` combines those records into one `Table`,
       whose state says whether the game counts.
    4. `guessing` completes the plan, and finds the groups.
    5. `state` adds the tables that follow from the plan, such as half-point byes. For a round robin,
       `round_robin` supplies the games that have not been paired yet.

From an `EventState` to the standings (none of these modules writes a file):
    `tiebreaks` makes a scorecard for each player, and `ranking` sorts the players into a `Ranking`.
    `warnings` finds what looks wrong, and `left_out` explains each record that does not count.
    `crosstable` and `trf` format a `Ranking`, and `standings` presents it to programs as `Standings`.

Changing an event:
    `pairing`, `player_changes`, `round_changes` and `renaming` add their edits to an `EventChange`, which
    `event_folder` then saves completely or not at all. `event` has the public class `Event`, which calls them.
"""

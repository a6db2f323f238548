"""Records and saved states of Abstract Play, where Abande is played online."""

"""The local web app. Like the commands, it is a thin layer on the library."""

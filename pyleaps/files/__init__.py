"""Tables in files, as people save them, for the command."""

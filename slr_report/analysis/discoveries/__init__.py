"""What a look at the whole file turns up: a file for each kind. docs/methods.md gives the rules."""

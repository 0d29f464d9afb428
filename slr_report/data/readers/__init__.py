"""File formats, each read into the same Table."""

"""A different data set for every student."""

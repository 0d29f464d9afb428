"""Bundled examples: one folder each, with a config, its data and their source."""

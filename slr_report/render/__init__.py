"""From findings to what a reader sees: numbers, words, figures, HTML, PDF and JSON."""

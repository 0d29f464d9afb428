"""The findings as a reader meets them: words, numbers, figures and scripts."""

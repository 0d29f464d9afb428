"""The statistics. Every judgement that the document words is decided here."""

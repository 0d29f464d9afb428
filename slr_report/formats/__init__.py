"""The document as files: a writer for each format, and one table of them."""

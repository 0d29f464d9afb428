"""Getting data from a file, a URL or a database, each within a deadline."""

"""From a file, URL, query or DataFrame to a checked sample."""

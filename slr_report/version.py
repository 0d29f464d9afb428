"""The release, and the version of the results format that it writes."""

VERSION = "0.4.0"
SCHEMA_VERSION = 1

"""The small language of `filter` and `[derive]`. Nothing in it is ever run as code."""

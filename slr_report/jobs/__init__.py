"""Many reports at once, with nobody watching."""

"""Style sheets, the figure style and fonts."""

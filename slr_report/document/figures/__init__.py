"""Figures: described as plain data first, so that another process can draw them."""

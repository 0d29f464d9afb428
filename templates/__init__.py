"""The document's structure and all of its prose, as Jinja templates."""

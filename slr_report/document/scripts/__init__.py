"""R and Python scripts that reproduce a report."""

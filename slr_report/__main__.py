"""`python -m slr_report` is the command."""

from slr_report.cli import run

if __name__ == "__main__":
    run()

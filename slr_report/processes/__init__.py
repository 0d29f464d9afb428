"""Other processes, which share the work and never outlive the command."""

"""Verdicts on the model's assumptions. docs/methods.md gives each rule and its error rates."""

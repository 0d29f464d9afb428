"""Quizzes that a course's own system hands out and marks: `variant.py` makes one, and each system has a writer."""

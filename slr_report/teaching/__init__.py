"""Questions and how they are marked, quizzes, rosters, and a sample for each student."""

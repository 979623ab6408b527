"""Reads feature files and the team's definitions, and resolves each step to a definition or to the grammar."""

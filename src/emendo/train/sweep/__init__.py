"""Run the rows of a table as experiments."""

"""For each language, the slips that a parsed sentence allows for each type of error."""

"""From documents to corrections."""

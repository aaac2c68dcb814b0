"""How changes are chosen, spaced and explained in English."""

"""Mark the tokens that are wrong, without correcting them."""

"""What a user states: a grid, a lexicon and rules."""

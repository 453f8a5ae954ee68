"""Word lists: reading them, spelling their words, and ranking them in a lexicon."""

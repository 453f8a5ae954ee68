"""Stating a problem (grid, lexicon and rules) and lowering it to a formula."""

"""Checking answers: verifying fills, and cross-checking and comparing backends."""

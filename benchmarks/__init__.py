"""Timings that check their answers. docs/performance.md says how to run them."""

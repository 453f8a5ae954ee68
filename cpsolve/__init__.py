"""Enumerate word squares and fill word grids with CP-SAT, SAT or a native search."""

"""Engines that enumerate the solutions of a formula within a cube."""

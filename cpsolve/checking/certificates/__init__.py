"""Certificates: a list of fills, and a proof for an outside checker that there are no others."""

FILLS, FORMULA, PROOF = FILES = ("fills.txt", "formula.cnf", "proof.drat")

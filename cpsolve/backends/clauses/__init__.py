"""A formula as clauses. The SAT and CP-SAT backends and the DIMACS export share this.

Every auxiliary variable is fixed by the letters, so the clauses have one model per solution.
"""

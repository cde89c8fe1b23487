"""A puzzle as input for other people's solvers.

Exports come straight from the rules, with no propagation and no symmetry breaking, so that a count made from
one owes nothing to our engines.
"""

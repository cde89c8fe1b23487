"""Steps that guess what a text means. Each tells the owner what it guessed, or refuses.

Add no more of them: a clear refusal is cheaper, and cannot give the count of another puzzle.
"""

"""How format 1 chose the sieve's legs and moduli, on which its saved sums depend."""

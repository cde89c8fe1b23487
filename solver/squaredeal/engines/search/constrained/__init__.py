"""The search that chooses a cell at each node: `constrained`, and the strategies that users write."""

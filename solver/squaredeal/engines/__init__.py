"""The engines, and the protocol that they all follow."""

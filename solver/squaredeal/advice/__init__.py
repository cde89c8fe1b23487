"""Help for someone with a real box: hints, and the reasons why a set has no tiling."""

"""From a problem and an order, to a script, to the look-up tables that the kernels run on."""

"""From a problem and an order, to a search program, to the look-up tables that the kernels run on."""

"""Options in, text out. Heavy imports wait until a command needs them."""

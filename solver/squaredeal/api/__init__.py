"""The public functions. Each checks its arguments, makes a Control, and hands over to the layers below."""

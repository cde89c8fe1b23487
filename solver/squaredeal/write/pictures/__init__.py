"""Pictures that are made for a file or for print. PNG and PDF load their libraries only when asked for."""

"""The one table of rules, and the readers of their values. The command line loads it, so it is light."""

"""`mien backup` and `mien restore`."""

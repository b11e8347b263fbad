"""A resident's history in files that other programs open."""

"""Staff, and the role that each has in each unit."""

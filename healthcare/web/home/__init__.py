"""Setting up the home, its units and its rooms."""

"""Who stays where, whether they may be observed, and their resting face."""

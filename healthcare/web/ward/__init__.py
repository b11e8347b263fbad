"""Who needs someone now, and how everyone else is."""

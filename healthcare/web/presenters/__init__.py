"""What a page shows, worked out in Python so that templates hold no logic."""

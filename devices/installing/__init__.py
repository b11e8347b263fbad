"""Making a computer into a room's, and keeping it up to date."""

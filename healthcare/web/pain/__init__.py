"""Pain scores, what was done, rechecks, and what comforts a resident."""

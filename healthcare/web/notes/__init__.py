"""What staff write about a resident's day."""

"""What staff found without an alert, the spot checks of a pilot, and what those say about Mien."""

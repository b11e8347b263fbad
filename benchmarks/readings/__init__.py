"""What the recognition benchmark shows a model, and how it counts the readings."""

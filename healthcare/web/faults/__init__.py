"""What is not working."""

"""Answering an alert, duty, sensitivity, and slow changes."""

"""Answering an alert, duty, sensitivity, the quality of alerts, and slow changes."""

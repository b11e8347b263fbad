"""Searching and exporting the audit log."""

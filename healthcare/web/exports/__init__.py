"""Asking for a file, and fetching it."""

"""Searching the audit log."""

"""Distress that staff found, spot checks, and the pilot with its report."""

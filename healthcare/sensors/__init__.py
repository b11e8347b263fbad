"""Sensors, their tokens, and where each has been placed."""

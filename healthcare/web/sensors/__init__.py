"""Registering, placing and checking sensors."""

"""Inviting people, and their roles."""

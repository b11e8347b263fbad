"""Stays, consent, pauses, the resting face and the import."""

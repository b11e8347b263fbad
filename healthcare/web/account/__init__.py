"""Signing in, and one's own password, authenticator app and tokens."""

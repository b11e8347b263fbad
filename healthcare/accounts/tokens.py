"""A token is shown once and stored as a hash. It is long and random, so a fast hash is enough."""

import hashlib
import secrets


def new_token() -> str:
    return f"mien_{secrets.token_urlsafe(32)}"


def new_password() -> str:
    """About 59 bits, to copy by hand: it has no characters that look alike."""
    return "-".join("".join(secrets.choice("abcdefghjkmnpqrstuvwxyz23456789") for _ in range(4)) for _ in range(3))


def hash_of(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()

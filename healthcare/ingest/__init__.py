"""A clip's life on the server: received, stored, read, deleted."""

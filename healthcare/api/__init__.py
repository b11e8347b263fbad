"""The HTTP interface that room agents use."""

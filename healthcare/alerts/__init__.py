"""When a resident has looked distressed for long enough that someone should go, and who went."""

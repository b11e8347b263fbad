class InputError(ValueError):
    """Something that the user gave cannot be used. The message names it, the cause and what to do."""

"""The one exception whose text is meant for the user."""


class InputError(ValueError):
    """Something given to Splitscope cannot be used. The text says what, and what to do about it."""

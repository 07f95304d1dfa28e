"""What the package raises."""


class Error(Exception):
    """Wrong options or input, mostly in the command's own words."""


class ArgumentError(Error, TypeError):
    """An argument that the package cannot pass on as it was meant."""


def describe(value: object) -> str:
    """Names a value in a message: a short one as it is written, and any other by its type."""
    text = repr(value)
    return text if len(text) <= 40 and "\n" not in text else f"of the type {type(value).__name__}"

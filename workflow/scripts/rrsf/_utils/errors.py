"""The exceptions that are reported to users without a traceback."""


class InputError(ValueError):
    """An error in a user's files or settings.

    It is shown without a traceback, so its message names the file or key, the cause and the fix.
    """


USER_ERRORS = (InputError, OSError, MemoryError)
"""The exceptions that are shown as one message, without a traceback."""


def format_error(error: BaseException) -> str:
    """Format the message for one of `USER_ERRORS`."""
    if isinstance(error, MemoryError):
        return "Out of memory. Allow more memory, or use fewer samples or genes."
    if isinstance(error, OSError):
        location = f" {error.filename}" if error.filename else " a file"
        return (
            f"Cannot read or write{location}: {error.strerror or error}. Check the path, its "
            "permissions and the free space on its disk, and run again."
        )
    return str(error)

"""The error that tdb reports to its user."""


class TdbError(Exception):
    """Something the user can fix. The message names the cause and the fix, in a line or two."""


class UpgradeRefusedError(TdbError):
    """An upgrade would break something that the user built. The old schema is still whole."""


def first_line(error: BaseException) -> str:
    """A library's error, cut down to the line that names the cause."""
    return str(error).strip().partition("\n")[0].rstrip(".")

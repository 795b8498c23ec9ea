"""The error that users can mend."""


class HancrfError(ValueError):
    """Bad input. The message is one line that gives the file, the place and the mend."""

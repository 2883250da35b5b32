"""Errors that a person caused or can mend, in words that pages, the API and the CLI all show."""

from collections.abc import Callable


def N_(message: str) -> str:
    """Mark a message for the translation catalogues. Whoever shows it translates it."""
    return message


class UserError(Exception):
    """`message` is a catalogue entry, and `values` fill its `%(name)s` fields."""

    def __init__(self, message: str, /, **values: object) -> None:
        super().__init__(message)
        self.message = message
        self.values = values

    def translated(self, gettext: Callable[[str], str]) -> str:
        return gettext(self.message) % self.values

    def __str__(self) -> str:
        return self.translated(str)


class Invalid(UserError):
    """The input breaks a rule."""


class NotSignedIn(UserError):
    """The caller has not proved who they are."""


class Forbidden(UserError):
    """The caller may not do this."""


class NotFound(UserError):
    """The thing named does not exist, or no longer does."""


class Conflict(UserError):
    """The request is sound, but the present state does not allow it."""


class TooLarge(UserError):
    """The input is past a stated limit."""


class TooFast(UserError):
    """The caller is past a stated rate."""


class Unavailable(UserError):
    """Something that Karawan depends on is missing or broken."""

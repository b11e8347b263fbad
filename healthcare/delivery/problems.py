"""Why messages do not reach a target. It is stored as a code, and worded in the language of whoever reads it."""

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Problem(TextChoices):
    UNREACHABLE = "unreachable", _("It could not be reached (%(detail)s).")
    TIMED_OUT = "timed_out", _("It did not answer in time.")
    REDIRECTS = "redirects", _("It redirects to another address, which Mien does not follow.")
    STATUS = "status", _("It answered with error %(detail)s.")
    MAIL_STATUS = "mail_status", _("The mail server answered with error %(detail)s.")
    MAIL_ADDRESS = "mail_address", _("The mail server refused the address.")
    NOT_TAKEN = "not_taken", _("The service could not be reached, or refused the message.")

    PUSH_STATUS = "push_status", _("The phone's push service answered with error %(detail)s.")
    NOT_ALLOWED = "not_allowed", _("Mien is not set up to use this browser's push service.")
    LAPSED = "lapsed", _("The phone's subscription has lapsed. Alerts must be turned on again, on that phone.")
    UNSUBSCRIBED = "unsubscribed", _("The phone has lost its subscription. Alerts must be turned on again, on it.")
    BLOCKED = "blocked", _("The phone no longer allows notifications from Mien.")
    UNCONFIRMED = "unconfirmed", _("The phone has stopped confirming messages. It may be off, or off the network.")

    def with_detail(self, detail: object) -> str:
        return f"{self}:{detail}"


OF_THE_PHONE = (Problem.UNSUBSCRIBED, Problem.BLOCKED, Problem.UNCONFIRMED)
"""A push service takes messages in spite of these, so only the phone's own word ends them."""


def in_words(error: str) -> str:
    """Release 0.1.0 stored a sentence, which stays as it is."""
    code, _colon, detail = error.partition(":")
    return str(Problem(code).label) % {"detail": detail} if code in Problem.values else error

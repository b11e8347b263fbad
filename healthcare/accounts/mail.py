import logging

from django.conf import settings
from django.core.mail import send_mail
from django.utils.translation import gettext as _

from healthcare.accounts.languages import speaking_to
from healthcare.accounts.models import User
from healthcare.home.queries import the_home

logger = logging.getLogger(__name__)


def is_set_up() -> bool:
    return bool(settings.EMAIL_HOST)


def send_link(user: User, url: str) -> bool:
    """Whether the mail server took it. A restored home may be a copy, and sends nothing."""
    if the_home().awaits_review:
        return False
    with speaking_to(user):
        return _send(user, url)


def _send(user: User, url: str) -> bool:
    body = _(
        "Hello %(name)s,\n\nChoose your password for Mien at %(home)s here:\n\n%(url)s\n\n"
        "Your user name is %(username)s. The link works once, on the home's network.\n"
        "If you did not expect it, tell your administrator.\n"
    ) % {"name": user.name, "home": the_home().name, "url": url, "username": user.username}
    try:
        send_mail(_("Choose your password for Mien"), body, None, [user.email])
    except OSError as error:  # Its text may quote the address.
        logger.error("Could not mail a link to user %d: %s", user.pk, type(error).__name__)
        return False
    return True

"""Each person's language, which is the home's until they choose another."""

from django.core.exceptions import ValidationError
from django.utils import translation
from django.utils.translation import gettext as _

from healthcare.accounts.models import User
from healthcare.home.languages import first_offered, offered
from healthcare.home.models import Home
from healthcare.home.queries import the_home


def language_of(user: User | None, home: Home) -> str:
    return first_offered(user.language if user else "", home.language)


def speaking_to(user: User | None) -> translation.override:
    """Around the wording of a message or a file. What is for nobody in particular is in the home's language."""
    return translation.override(language_of(user, the_home()))


def choose_language(user: User, code: str) -> None:
    """With an empty code, they follow the home."""
    if code and code not in offered():
        raise ValidationError(_("Mien does not have this language."))
    user.language = code
    user.save(update_fields=["language"])

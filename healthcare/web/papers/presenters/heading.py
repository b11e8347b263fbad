"""What `papers/style.typ` needs of every paper."""

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from healthcare.exports.report.fonts import own_words
from healthcare.home.models import Home


def heading(home: Home, title: str) -> dict[str, str]:
    return {
        "language": (get_language() or "en").partition("-")[0],
        "title": title,
        "home": own_words(home.name),
        "simulated": _("Simulated home. No real person is shown.") if home.simulated else "",
        "warning": "",
    }

from django.db.models import IntegerChoices
from django.utils.translation import gettext_lazy as _


class Level(IntegerChoices):
    """How widely a call goes out."""

    NOBODY = 0, _("nobody")
    CAREGIVERS = 1, _("the unit's caregivers")
    SENIOR = 2, _("the unit's senior")
    EVERY_UNIT = 3, _("every unit")

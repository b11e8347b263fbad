from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.accounts.queries import units_of
from healthcare.web.fields import DayField, ObjectField, not_in_the_future, offer
from healthcare.web.lookups import CONSENT_ROLES

USUAL_DAYS, MOST_DAYS = 28, 366


class PackForm(forms.Form):
    first = DayField(label=_("First day"), initial=lambda: timezone.localdate() - timedelta(days=USUAL_DAYS - 1))
    last = DayField(label=_("Last day"), initial=timezone.localdate, validators=[not_in_the_future])
    unit = ObjectField(label=_("Unit"), required=False)

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        self.units = list(units_of(user, *CONSENT_ROLES).order_by("name"))
        offer(self, "unit", {unit.pk: unit for unit in self.units}, str, _("All of your units"))

    def clean(self) -> None:
        if self.errors:
            return
        days = (self.cleaned_data["last"] - self.cleaned_data["first"]).days + 1
        if days < 1:
            raise ValidationError({"last": _("It is before the first day.")})
        if days > MOST_DAYS:
            raise ValidationError({"first": _("A pack covers at most a year. Make one for each year.")})

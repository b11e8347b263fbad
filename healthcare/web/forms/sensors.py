from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.sensors.models import Placement
from healthcare.sensors.queries import places_managed_by
from healthcare.web.forms.fields import ObjectField, offer


class SensorForm(forms.Form):
    place = ObjectField(label=_("What does it look at?"))
    name = forms.CharField(label=_("Name"), help_text=_("Its label or serial number."), max_length=100)

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        places = {place.pk: place for place in places_managed_by(user)}
        offer(self, "place", places, lambda place: f"{place.room.unit}: {place}", _("Choose a chair or a bed"))

    def clean(self) -> None:
        # The page that shows the token answers a POST, so reloading it sends the form again.
        place, name = self.cleaned_data.get("place"), self.cleaned_data.get("name")
        if place and Placement.objects.current().filter(place=place, sensor__name=name).exists():
            self.add_error("name", _("This sensor is already registered here. For a new token, retire it first."))

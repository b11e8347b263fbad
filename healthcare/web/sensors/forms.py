from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from devices import wire
from healthcare.accounts.models import User
from healthcare.sensors.models import Placement
from healthcare.sensors.queries import places_managed_by
from healthcare.web.fields import ObjectField, offer

MIN_ZONE_PERCENT = 10


class PlaceForm(forms.Form):
    place = ObjectField(label=_("What does it look at?"))

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        places = {place.pk: place for place in places_managed_by(user)}
        offer(self, "place", places, lambda place: f"{place.room.unit}: {place}", _("Choose a chair or a bed"))


class NameForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), help_text=_("Its label or serial number. Do not use a resident's name."), max_length=100
    )


class SensorForm(NameForm, PlaceForm):
    def clean(self) -> None:
        # The page that shows the code answers a POST, so reloading it sends the form again.
        place, name = self.cleaned_data.get("place"), self.cleaned_data.get("name")
        if place and Placement.objects.current().filter(place=place, sensor__name=name).exists():
            self.add_error("name", _("This sensor is already registered here. For a new code, re-pair it."))


class ZoneForm(forms.Form):
    left_percent = forms.IntegerField(label=_("Left edge, in percent across the view"), min_value=0, max_value=100)
    right_percent = forms.IntegerField(label=_("Right edge, in percent across the view"), min_value=0, max_value=100)
    farthest_m = forms.DecimalField(
        label=_("Depth, in metres"),
        help_text=_("At least 0.3 m beyond the face. Leave it empty for no limit."),
        min_value=Decimal("0.8"),
        max_value=10,
        decimal_places=2,
        required=False,
    )

    def __init__(self, data: Any, zone: wire.Zone) -> None:
        super().__init__(data, initial=zone.model_dump() | {"farthest_m": zone.farthest_mm and zone.farthest_mm / 1000})

    def clean(self) -> None:
        if self.cleaned_data.get("right_percent", 200) - self.cleaned_data.get("left_percent", -100) < MIN_ZONE_PERCENT:
            too_narrow = _("Put this at least %(least)d to the right of the left edge.") % {"least": MIN_ZONE_PERCENT}
            self.add_error("right_percent", too_narrow)

    @property
    def zone(self) -> wire.Zone:
        farthest_m = self.cleaned_data["farthest_m"]
        return wire.Zone.model_validate(self.cleaned_data | {"farthest_mm": farthest_m and int(1000 * farthest_m)})

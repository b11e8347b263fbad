from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import User
from healthcare.accounts.queries import roles_in_words, staff_managed_by
from healthcare.delivery.models import Target
from healthcare.sensors.models import Sensor
from healthcare.sensors.queries import placements_managed_by


class _Ticks(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    def __init__(self, label: Any, rows: QuerySet[Any], describe: Callable[[Any], str]) -> None:
        super().__init__(rows, label=label, required=False, widget=forms.CheckboxSelectMultiple)
        self._describe = describe

    def label_from_instance(self, row: Any) -> str:
        return self._describe(row)


class GoneForm(forms.Form):
    """What has gone since the backup."""

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        places = {each.sensor_id: each.place for each in placements_managed_by(user)}
        staff = staff_managed_by(user).filter(is_active=True).exclude(pk=user.pk)
        self.fields["phones"] = _Ticks(
            _("Phones that must get no more messages"),
            Target.objects.order_by(Lower("name")),
            lambda phone: f"{phone.name} · {phone.get_channel_display()}",
        )
        self.fields["sensors"] = _Ticks(
            _("Sensors that were retired or lost"),
            Sensor.objects.filter(pk__in=places).order_by(Lower("name")),
            lambda sensor: f"{sensor.name} · {places[sensor.pk]}",
        )
        self.fields["staff"] = _Ticks(
            _("Staff who have left"),
            staff.prefetch_related("memberships__unit"),
            lambda person: f"{person.name} · {', '.join(roles_in_words(person))}",
        )

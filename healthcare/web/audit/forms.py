from collections.abc import Mapping
from datetime import tzinfo
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.timeline.rules import day_bounds
from healthcare.web.fields import DayField, LongSelect


class SearchForm(forms.Form):
    """By id, so that no name reaches an address bar or a proxy's log."""

    resident = forms.TypedChoiceField(
        label=_("Resident"), coerce=int, empty_value=None, required=False, widget=LongSelect
    )
    person = forms.TypedChoiceField(
        label=_("Member of staff"), coerce=int, empty_value=None, required=False, widget=LongSelect
    )
    first = DayField(label=_("From"), required=False)
    day = DayField(label=_("Up to"), required=False)
    before = forms.IntegerField(min_value=0, max_value=2**62, required=False)

    def __init__(self, data: Any, *, residents: Mapping[int, str], people: Mapping[int, str]) -> None:
        super().__init__(data)
        for name, names in (("resident", residents), ("person", people)):
            field = self.fields[name]
            assert isinstance(field, forms.ChoiceField)
            field.choices = [("", _("Anyone")), *sorted(names.items(), key=lambda pair: pair[1].casefold())]

    def wanted(self, zone: tzinfo) -> dict[str, Any]:
        """For `Log.search`."""
        wanted = dict(self.cleaned_data)
        first, last = wanted.pop("first"), wanted.pop("day")
        return wanted | {"since": first and day_bounds(first, zone)[0], "until": last and day_bounds(last, zone)[1]}

import re
from functools import cache
from zoneinfo import available_timezones

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from healthcare.home import languages
from healthcare.home.services import RETENTION_PERIODS
from healthcare.web.fields import LongSelect

MOST_ROOMS_AT_ONCE = 200
_CENTURY_DAYS = 36_500


@cache  # Finding them opens hundreds of files.
def _places() -> list[str]:
    return sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))


def _zones() -> list[tuple[str, str]]:
    return [("", str(_("Choose the nearest city"))), *((zone, zone.replace("_", " ")) for zone in [*_places(), "UTC"])]


class HomeForm(forms.Form):
    name = forms.CharField(label=_("Name of the home"), max_length=100)
    time_zone = forms.ChoiceField(label=_("Time zone"), choices=_zones, widget=LongSelect)
    language = forms.ChoiceField(
        label=_("Language"),
        help_text=_("For wall screens, shared phones, and staff who have not chosen their own."),
        choices=languages.offered,
        required=False,
    )


class RetentionForm(forms.Form):
    # A week outlasts any clip that arrives late, so that a repeat is never counted twice.
    detail_days = forms.IntegerField(
        label=RETENTION_PERIODS["detail_days"],
        help_text=_("One for every 10 seconds. We suggest 90 days. Charts use summaries, which are kept."),
        min_value=7,
        max_value=_CENTURY_DAYS,
        required=False,
    )
    discharged_days = forms.IntegerField(
        label=RETENTION_PERIODS["discharged_days"],
        help_text=_("Then all of it is erased. Follow your rules for care records: a year is 365 days."),
        min_value=1,
        max_value=_CENTURY_DAYS,
        required=False,
    )


class UnitForm(forms.Form):
    name = forms.CharField(label=_("Name of the unit"), max_length=100)


class RoomForm(forms.Form):
    name = forms.CharField(label=_("What is on the door"), max_length=40)


class RoomsForm(forms.Form):
    names = forms.CharField(
        label=_("Rooms"), help_text=_("What is on the doors, such as: 1-12, 14, 15A"), max_length=2000
    )
    berths = forms.IntegerField(
        label=_("Residents in each room"),
        help_text=_("Each gets a bed and a chair, where sensors can go."),
        initial=1,
        min_value=1,
        max_value=8,
    )

    def clean_names(self) -> list[str]:
        names: list[str] = []
        for part in filter(None, map(str.strip, self.cleaned_data["names"].split(","))):
            if run := re.fullmatch(r"([0-9]{1,4}) *[-\N{EN DASH}] *([0-9]{1,4})", part):
                if int(run[1]) > int(run[2]):
                    raise ValidationError(_("“%(run)s” runs backwards.") % {"run": part})
                names += [str(number).zfill(len(run[1])) for number in range(int(run[1]), int(run[2]) + 1)]
            else:
                names.append(part)
        if not 1 <= len(names) <= MOST_ROOMS_AT_ONCE:
            raise ValidationError(_("Add from 1 to %(most)d rooms at a time.") % {"most": MOST_ROOMS_AT_ONCE})
        return list(dict.fromkeys(names))

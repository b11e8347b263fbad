from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.web.fields import DayField


class DateForm(forms.Form):
    today = DayField(label=_("Today's date, by a calendar or a phone"))

from typing import Any

from django import forms
from django.db.models.functions import Lower
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import Role, User
from healthcare.delivery.levels import Level
from healthcare.delivery.models import Channel, Target
from healthcare.home.models import Unit
from healthcare.web.fields import ObjectField, offer

CALLED = {
    Level.CAREGIVERS: _("At once, with the caregivers"),
    Level.SENIOR: _("If nobody answers, with the senior"),
    Level.EVERY_UNIT: _("Last, when every unit is called"),
    Level.NOBODY: _("Never: only faults"),
}
TOLD_OF_FAULTS = _("Also tell it when something is not working, at any hour")


class SubscribedPhoneForm(forms.Form):
    """Its browser gives its address, and whoever signs in on it gives its name and its calls."""

    faults = forms.BooleanField(label=TOLD_OF_FAULTS, required=False)


class TargetForm(forms.Form):
    name = forms.CharField(label=_("Name"), help_text=_("Such as “Garden duty phone”."), max_length=100)
    channel = forms.ChoiceField(
        label=_("How is it reached?"),
        choices=[(each.value, each.label) for each in Channel if each != Channel.PUSH],
        initial=Channel.APPRISE,
        widget=forms.RadioSelect,
    )
    address = forms.CharField(
        label=_("Address"),
        help_text=_(
            "An apprise address such as ntfys://ntfy.example.org/topic, an e-mail address, or a webhook's https:// "
            "address. It may hold a password, so Mien never shows it again."
        ),
        max_length=1000,
        widget=forms.TextInput(attrs={"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}),
    )
    user = ObjectField(
        label=_("Whose is it?"),
        help_text=_("Someone's own phone is called only while they are on duty."),
        required=False,
    )
    unit = ObjectField(label=_("For which unit?"), required=False)
    level = forms.TypedChoiceField(
        label=_("When is it called about an alert?"),
        choices=list(CALLED.items()),
        coerce=int,
        initial=Level.CAREGIVERS,
        widget=forms.RadioSelect,
    )
    faults = forms.BooleanField(label=TOLD_OF_FAULTS, required=False)

    def __init__(self, data: QueryDict | None, target: Target) -> None:
        initial: dict[str, Any] = {"faults": not Target.objects.filter(faults=True).exists()}
        if target.pk:
            initial = {name: target.serializable_value(name) for name in ("name", "user", "unit", "level", "faults")}
        super().__init__(data, initial=initial)
        self.target = target
        caregivers = User.objects.filter(is_active=True, memberships__role=Role.CAREGIVER)
        people = (caregivers | User.objects.filter(pk__in=[target.user_id or 0])).order_by(Lower("name"))
        offer(self, "user", {each.pk: each for each in people}, str, _("Shared"))
        offer(self, "unit", {each.pk: each for each in Unit.objects.order_by(Lower("name"))}, str, _("Every unit"))
        if target.pk:
            del self.fields["channel"]
            self.fields["address"].required = False
            self.fields["address"].help_text = _("Leave this empty to keep the address that it has.")

    def filled_in(self) -> Target:
        """Someone's own phone follows their roles, so it has no unit or level of its own."""
        answers = self.cleaned_data | ({"unit": None, "level": Level.NOBODY} if self.cleaned_data["user"] else {})
        for name in answers.keys() - {"address"}:
            setattr(self.target, name, answers[name])
        return self.target

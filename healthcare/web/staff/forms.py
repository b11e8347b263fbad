from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import runs_the_home, units_of
from healthcare.accounts.services import Grant, grants_of
from healthcare.home.models import Unit
from healthcare.web.account.forms import username_field

SENIOR = "senior"
_ROLES = [
    (Role.CAREGIVER.value, _("Caregiver")),
    (SENIOR, _("Senior caregiver")),
    (Role.CLINICIAN.value, _("Clinician")),
    (Role.ADMINISTRATOR.value, _("Administrator")),
]


class StaffForm(forms.Form):
    """A person's details, and a group of boxes for each unit in which the administrator may give roles."""

    name = forms.CharField(label=_("Name"), max_length=150)
    username = username_field(_("What they sign in with, such as maria.santos."))
    email = forms.EmailField(label=_("E-mail (optional)"), help_text=_("For password links."), required=False)

    def __init__(self, data: Any, *, person: User, administrator: User) -> None:
        super().__init__(data, initial={"name": person.name, "username": person.username, "email": person.email})
        self._person = person
        self._units: dict[str, Unit | None] = {"everywhere": None} if runs_the_home(administrator) else {}
        self._units |= {
            f"unit_{unit.pk}": unit for unit in units_of(administrator, Role.ADMINISTRATOR).order_by("name")
        }
        held = grants_of(person) if person.pk else []
        for name, unit in self._units.items():
            self.fields[name] = forms.MultipleChoiceField(
                label=_("In %(unit)s") % {"unit": unit} if unit else _("In every unit"),
                choices=[role for role in _ROLES if unit or role[0] != SENIOR],
                initial=[SENIOR if grant.senior else grant.role for grant in held if grant.unit == unit],
                widget=forms.CheckboxSelectMultiple,
                required=False,
            )

    def person(self) -> User:
        for name in ("name", "username", "email"):
            setattr(self._person, name, self.cleaned_data[name])
        return self._person

    def grants(self) -> list[Grant]:
        grants = []
        for name, unit in self._units.items():
            chosen = set(self.cleaned_data[name])
            roles = {Role.CAREGIVER if each == SENIOR else each for each in chosen}
            grants += [Grant(role, unit, senior=role == Role.CAREGIVER and SENIOR in chosen) for role in roles]
        return grants

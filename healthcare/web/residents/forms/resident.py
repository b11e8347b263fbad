from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from healthcare.accounts.models import Role, User
from healthcare.accounts.queries import roles_in
from healthcare.home.models import FIRST_BERTH, Place
from healthcare.home.queries import berths
from healthcare.residents.models import Resident, Stay
from healthcare.residents.queries import occupants_of, stays_known_to
from healthcare.sensors.queries import places_managed_by
from healthcare.web.fields import (
    DayField,
    MomentField,
    ObjectField,
    not_in_the_future,
    offer,
    since_field,
)
from healthcare.workflows.importing.identity import People, Person

CARE_STAFF_REACH_BACK = timedelta(days=7)
"""Going back strikes history out, so not every sign-in may undo months of it."""


class DetailsForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=150)
    conditions = forms.CharField(
        label=_("Conditions that affect the face (optional)"),
        help_text=_("Such as Parkinson's disease, a stroke or missing teeth. They are shown beside the charts."),
        max_length=300,
        required=False,
    )
    born_on = DayField(label=_("Date of birth (optional)"), required=False, validators=[not_in_the_future])
    reference = forms.CharField(
        label=_("Reference (optional)"),
        help_text=_("Their number in your other records."),
        max_length=50,
        required=False,
    )

    def details(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in DetailsForm.base_fields}


class StayForm(forms.Form):
    """Where a resident stays, and since when."""

    berth = ObjectField(
        label=_("Room"), error_messages={"invalid_choice": _("Someone has just moved in or out there. Choose again.")}
    )
    since = since_field(_("Since when?"))
    deletes_nothing = False
    """The question that it asks is only of monitoring that would stop."""

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data)
        places = places_managed_by(user)
        self._residents = occupants_of(places)
        every = berths(places)
        self._beds_by_room = Counter(berth[0].room_id for berth in every)
        self.berths = {self._key(berth): berth for berth in every if self._is_offered(berth)}
        offer(self, "berth", self.berths, self._label, _("Choose a room"))

    def resident_of(self, berth: Sequence[Place]) -> Resident | None:
        return next((self._residents[place.pk] for place in berth if place.pk in self._residents), None)

    def _is_offered(self, berth: Sequence[Place]) -> bool:
        return self.resident_of(berth) is None

    def _key(self, berth: Sequence[Place]) -> str:
        """It names who is there, so that a page left open cannot swap with someone it never showed."""
        other = self.resident_of(berth)
        return f"{berth[0].pk}-{other.pk}" if other else str(berth[0].pk)

    def _label(self, berth: Sequence[Place]) -> str:
        room, name = berth[0].room, berth[0].name or FIRST_BERTH
        label = f"{room.unit}: {room.with_bed(name) if self._beds_by_room[room.pk] > 1 else room}"
        other = self.resident_of(berth)
        return _("%(room)s (swap with %(name)s)") % {"room": label, "name": other.name} if other else label


class AdmitForm(StayForm, DetailsForm):
    """It asks before making a second record of someone, by the import's rule for who is the same person."""

    someone_else = forms.BooleanField(label=_("This is someone else"), widget=forms.HiddenInput, required=False)
    field_order = ["name", "someone_else", "berth", "since"]

    def __init__(self, data: Any, *, user: User) -> None:
        super().__init__(data, user=user)
        self._known = stays_known_to(user, Role.ADMINISTRATOR)
        self.namesake: Stay | None = None

    def clean(self) -> None:
        data, people = self.cleaned_data, People()
        for stay in self._known:
            people.add(Person(stay.resident.name, stay.resident.born_on, stay.resident.reference, stay))
        same = people.find(Person(data.get("name", ""), data.get("born_on"), data.get("reference", ""), 0))
        if same and isinstance(same.source, Stay):
            self.namesake, self.fields["someone_else"].widget = same.source, forms.CheckboxInput()
            if not data["someone_else"]:
                self.add_error("name", _("Mien may have this person already."))


class MoveForm(StayForm):
    """Choosing a berth that someone has swaps the two."""

    def __init__(self, data: Any, *, user: User, resident: Resident) -> None:
        self._resident = resident
        super().__init__(data, user=user)

    def moves(self) -> dict[Resident, Sequence[Place]]:
        moves = {self._resident: self.cleaned_data["berth"]}
        if other := self.resident_of(self.cleaned_data["berth"]):
            moves[other] = list(Place.objects.filter(pk__in=self._place_ids_of(self._resident)))
        return moves

    def _place_ids_of(self, resident: Resident) -> list[int]:
        return [place_id for place_id, each in self._residents.items() if each == resident]

    def _is_offered(self, berth: Sequence[Place]) -> bool:
        return self.resident_of(berth) != self._resident


class ReachingBackForm(forms.Form):
    def __init__(self, data: Any, *, user: User, stay: Stay) -> None:
        super().__init__(data)
        self._administers = Role.ADMINISTRATOR in roles_in(user, stay.room.unit)

    def _within_reach(self, name: str, refusal: Any) -> datetime | None:
        moment: datetime | None = self.cleaned_data[name]
        if moment and timezone.now() - moment > CARE_STAFF_REACH_BACK and not self._administers:
            raise ValidationError(refusal)
        return moment


class StrikeOutForm(ReachingBackForm):
    start = MomentField(label=_("From"))
    end = MomentField(label=_("To"), initial=timezone.now)

    def clean_start(self) -> datetime | None:
        return self._within_reach("start", _("Only an administrator can go back over a week. Ask one."))


class SinceForm(ReachingBackForm):
    since = since_field(_("Since when?"))

    def clean_since(self) -> datetime | None:
        refusal = _("Only an administrator can go back over a week. Leave it empty and tell one.")
        return self._within_reach("since", refusal)


class AwayForm(SinceForm):
    expected_back_at = MomentField(label=_("Expected back"), help_text=_("The ward then asks whether they are."))


class EraseForm(forms.Form):
    name = forms.CharField(
        label=_("Type the resident's name to confirm"), widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, data: Any, *, resident: Resident) -> None:
        super().__init__(data)
        self._resident = resident

    def clean_name(self) -> None:
        if self.cleaned_data["name"].casefold().split() != self._resident.name.casefold().split():
            raise ValidationError(_("That is not this resident's name."))

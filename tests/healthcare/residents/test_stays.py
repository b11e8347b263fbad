from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.utils import timezone

from healthcare.home.services import add_place, add_room, create_home
from healthcare.residents.models import Occupancy, Resident
from healthcare.workflows.services import admit, discharge


def test_a_place_has_one_resident_at_a_time(ward, ada):
    with pytest.raises(ValidationError, match="belongs to another resident"):
        admit(Resident(name="Bo"), [ada.chair], by=ward.administrator.user)
    with pytest.raises(IntegrityError):
        Occupancy.objects.create(stay=ward.admit("Bo").resident.stays.get(), place=ada.chair, starts_at=timezone.now())


def test_a_stay_cannot_be_backdated_into_the_one_before(ward, ada):
    discharge(ada.resident, by=ward.administrator.user)
    with pytest.raises(ValidationError, match="belongs to another resident"):
        admit(Resident(name="Bo"), [ada.chair], by=ward.administrator.user, since=timezone.now() - timedelta(minutes=1))


def test_a_stay_is_in_one_room_and_has_begun(ward):
    beds = [add_place(add_room(ward.unit, name), "bed") for name in "AB"]
    with pytest.raises(ValidationError, match="all in one room"):
        admit(Resident(name="Bo"), beds, by=ward.administrator.user)
    with pytest.raises(ValidationError, match="in the future"):
        admit(Resident(name="Bo"), beds[:1], by=ward.administrator.user, since=timezone.now() + timedelta(days=1))


def test_there_is_one_home_in_a_real_time_zone(ward):
    with pytest.raises(ValidationError, match="not a time zone"):
        create_home("Elm House", "Oslo")
    with pytest.raises(ValidationError, match="already exists"):
        create_home("Elm House", "Europe/Oslo")


def test_admitting_a_namesake_asks_first(ward, ada):
    form = {"name": "BERG, Ada", "berth": ward.spare_chair()[0].pk}
    assert "Is this Ada Berg, of Room 1 in Garden?" in ward.administrator.post("admit", **form).text
    assert Resident.objects.count() == 1
    ward.administrator.post("admit", **form, someone_else="on")
    assert Resident.objects.count() == 2

"""Two independent R4 validators judge the Bundle: fhirkit its structure and formats, fhircraft its invariants."""

import warnings
from copy import deepcopy
from datetime import date

import fhirkit
from pydantic import ValidationError

from devices.wire import Sight
from healthcare.care import findings, pain, rechecks
from healthcare.care.models import Help, Result, Sign
from healthcare.care.scales import SELF_REPORT, Score
from healthcare.exports.formats.fhir_codes import SYSTEM
from healthcare.timeline.notes import add_note


def problems_of(bundle):
    from fhircraft.fhir.resources import get_fhir_type  # Seconds to import.

    problems = [str(issue) for issue in fhirkit.validate(bundle)]
    with warnings.catch_warnings(action="ignore"):  # It advises a narrative for each resource.
        try:
            get_fhir_type("Bundle", "R4").model_validate(bundle)
        except ValidationError as error:
            problems.append(str(error))
    return problems


def resources(bundle, kind, code=None):
    found = [entry["resource"] for entry in bundle["entry"] if entry["resource"]["resourceType"] == kind]
    return [each for each in found if code is None or each["code"]["coding"][0]["code"] == code]


def components_of(observation):
    return {
        each["code"]["coding"][0]["code"]: each.get("valueInteger", each.get("valueQuantity", {}).get("value"))
        for each in observation["component"]
    }


def objects_in(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from objects_in(part)


def check_that_the_validators_reject_breakages_of(bundle):
    """Not a test of its own, so that only one process pays for importing them."""
    assert problems_of(bundle) == []
    breakages = {
        "a required element missing": {"code": None},
        "a time without a zone": {"effectivePeriod": {"start": "2027-01-12T10:00:00"}},
        "a period that runs backwards": {"effectivePeriod": {"start": "2027-01-12", "end": "2027-01-11"}},
        "a value that is also absent": {"valueInteger": 1, "dataAbsentReason": {"text": "Unknown"}},
        "an empty list": {"note": []},
        "an element that only R5 has": {"bodyStructure": {"display": "Face"}},
    }
    for name, change in breakages.items():
        broken = deepcopy(bundle)
        last = broken["entry"][-1]
        last["resource"] = {key: value for key, value in (last["resource"] | change).items() if value is not None}
        assert problems_of(broken), name


def test_a_bundle_with_every_kind_of_thing_is_valid_r4_and_whole_in_itself(ward, desk, ada):
    ward.home.simulated = True
    ward.home.save()
    ada.resident.reference, ada.resident.born_on, ada.resident.conditions = "007", date(1936, 3, 4), "Stroke"
    ada.resident.save()
    ada.shows("sad", minutes=5)
    ward.caregiver.post("alert", ada.open_alert().pk, outcome="pain", note="Her hip")
    ada.shows("turned away", seconds=10)
    ada.shows(Sight.NOBODY, seconds=10)
    ward.admit('نور "Bo"', resting_face=False).shows("happy", seconds=10)
    for text in ("", "Her son\ncame"):
        add_note(ada.pk, "visit", by=ward.caregiver.user, text=text)
    ada.resident.changes.create(noticed_on=date(2027, 1, 12), usual_share=0.1, recent_share=0.3)
    by = ward.caregiver.user
    findings.record(ada.resident, Sign.CRYING, by=by)
    recheck = pain.record(ada.pk, Score.of_painad(0, 1, 2, 1, 0), [Help.TOILET], by=by)
    pain.finish_recheck(recheck, Result.BETTER, Score(SELF_REPORT, 0), by=by)
    rechecks.end_for_absence(ada.pk)
    pain.record(ada.pk, Score(SELF_REPORT, 9), by=by)

    bundle = desk.bundle(ward.unit, "observations")
    assert problems_of(bundle) == []
    check_that_the_validators_reject_breakages_of(desk.bundle(ada, first="1900-01-01", last="2027-01-05"))
    observations = resources(bundle, "Observation")
    kinds = {"range-summary", "day-summary", "expression", "alert", "episode", "note-visit", "slow-change"}
    kinds |= {"finding", "pain-score-painad", "pain-score-self_report", "action-toilet", "recheck"}
    assert {each["code"]["coding"][0]["code"] for each in observations} == kinds
    assert {each["status"] for each in observations} == {"final", "preliminary", "registered", "cancelled"}
    assert all(each["meta"]["security"][0]["code"] == "HTEST" for each in [bundle, *observations])

    urls = [entry["fullUrl"] for entry in bundle["entry"]]
    assert len(set(urls)) == len(urls)
    assert {each["reference"] for each in objects_in(bundle) if "reference" in each} <= set(urls)
    defined = {(SYSTEM, each["code"], each["display"]) for each in resources(bundle, "CodeSystem")[0]["concept"]}
    used = {tuple(coding.values()) for each in objects_in(bundle) for coding in each.get("coding", ())}
    assert used <= defined

    [device] = resources(bundle, "Device")
    assert device["version"] == [{"value": "m-1"}]
    assert all(fact in device["note"][0]["text"] for fact in ("Europe/Oslo", "Coverage", "diagnoses nothing"))


def test_a_day_that_was_not_read_has_no_share_and_keeps_its_id_in_the_next_export(desk, ada):
    [day] = resources(desk.bundle(ada, first="2027-01-11"), "Observation", "day-summary")
    assert (components_of(day)["coverage"], components_of(day)["negative_share"]) == (0, None)
    again = resources(desk.bundle(ada, first="2027-01-10", last="2027-01-12"), "Observation", "day-summary")
    assert [(each["id"] == day["id"], each["status"]) for each in again] == [
        (False, "final"),
        (True, "final"),
        (False, "preliminary"),
    ]

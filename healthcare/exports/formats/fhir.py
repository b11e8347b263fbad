"""A FHIR R4 Bundle, written an entry at a time. Its codes are Mien's own, since none of them is a diagnosis."""

import json
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID, uuid5

from django.utils.translation import gettext as _

from healthcare.exports import about
from healthcare.exports.formats import fhir_codes as codes
from healthcare.exports.formats.fhir_codes import Json, concept
from healthcare.exports.selection import Selection
from healthcare.exports.tables import (
    ACTIONS,
    ALERTS,
    ASSESSMENTS,
    DAYS,
    EPISODES,
    FINDINGS,
    NOTES,
    OBSERVATIONS,
    QUARTER_HOURS,
    RECHECKS,
    RESIDENTS,
    SLOW_CHANGES,
)
from healthcare.exports.tables.events import words_on
from healthcare.exports.tables.summaries import COUNTS
from healthcare.exports.tables.table import SHARE_DECIMALS, Kind, Table
from healthcare.residents.models import Resident
from healthcare.timeline.rules import QUARTER_HOUR, SLOT, day_bounds

_SIMULATED = {"security": [{"system": "http://terminology.hl7.org/CodeSystem/v3-ActReason", "code": "HTEST"}]}
_PERCENT = {"unit": "%", "system": "http://unitsofmeasure.org", "code": "%"}
_LONG_OVER = timedelta(hours=1)
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def stream(selection: Selection, tables: Sequence[Table], advance: Callable[[int], None]) -> Iterator[bytes]:
    bundle = _Bundle(selection)
    opening = {"resourceType": "Bundle", **bundle.meta, "type": "collection", "timestamp": bundle.time(selection.now)}
    entries: list[Json] = [{"fullUrl": codes.SYSTEM, "resource": codes.code_system()}, bundle.device()]
    entries += [bundle.patient(stay.resident) for stay in selection.stays]
    yield _encode(opening | {"entry": entries}).removesuffix("]}").encode()
    for table in tables:
        for stay, rows in table.chunks(selection):
            observations = (bundle.observation(table, stay.resident, table.named(row)) for row in rows)
            yield "".join(f",\n{_encode(entry)}" for entry in observations).encode()
            advance(len(rows))
    yield b"]}\n"


class _Bundle:
    def __init__(self, selection: Selection) -> None:
        self._selection, self._zone = selection, selection.home.zone
        self.meta: Json = {"meta": _SIMULATED} if selection.home.simulated else {}
        self._installation = selection.home.uuid
        self._device = self._id("device").urn
        self._patients = {each: self._id(f"resident/{each}").urn for each in selection.resident_ids}
        self._bodies = {
            RESIDENTS.name: self._total,
            DAYS.name: self._day,
            QUARTER_HOURS.name: self._quarter_hour,
            OBSERVATIONS.name: self._expression,
            ALERTS.name: self._alert,
            EPISODES.name: self._episode,
            NOTES.name: self._note,
            SLOW_CHANGES.name: self._slow_change,
            FINDINGS.name: self._finding,
            ASSESSMENTS.name: self._assessment,
            ACTIONS.name: self._action,
            RECHECKS.name: self._recheck,
        }

    def device(self) -> Json:
        return self._entry(
            "Device",
            "device",
            deviceName=[{"name": "Mien", "type": "model-name"}],
            type=concept("monitor"),
            version=[{"value": model} for model in sorted(self._selection.total.tally.models) if model],
            note=[{"text": about.statement(self._selection)}],
        )

    def patient(self, resident: Resident) -> Json:
        identifiers: list[Json] = [{"system": self._installation.urn, "value": str(resident.pk)}]
        if resident.reference:
            identifiers.append({"value": resident.reference, "assigner": {"display": self._selection.home.name}})
        born_on = resident.born_on and resident.born_on.isoformat()
        name = [{"text": resident.name}]
        return self._entry("Patient", f"resident/{resident.pk}", identifier=identifiers, name=name, birthDate=born_on)

    def observation(self, table: Table, resident: Resident, row: Json) -> Json:
        key, body = self._bodies[table.name](row)
        subject = {"reference": self._patients[resident.pk]}
        return self._entry("Observation", f"{table.name}/{resident.pk}/{key}", subject=subject, **body)

    def time(self, moment: datetime) -> str:
        return moment.astimezone(self._zone).isoformat("T", "seconds")

    def _total(self, row: Json) -> tuple[str, Json]:
        key, body = self._summary("range-summary", row, self._selection.start, self._selection.end)
        words = {_("Conditions that affect the face"): row["conditions"], _("What comforts them"): row["comforts"]}
        days = {"start": self._selection.first.isoformat(), "end": self._selection.last.isoformat()}
        return f"{key}/{days['end']}", body | {"effectivePeriod": days, "note": _notes(words)}

    def _day(self, row: Json) -> tuple[str, Json]:
        return self._summary("day-summary", row, *day_bounds(row["date"], self._zone))

    def _quarter_hour(self, row: Json) -> tuple[str, Json]:
        return self._summary("quarter-hour-summary", row, row["time"], row["time"] + QUARTER_HOUR)

    def _summary(self, code: str, row: Json, start: datetime, end: datetime) -> tuple[str, Json]:
        components = [
            {"code": concept(column.name), **_value(column.kind, row[column.name])}
            for column in COUNTS
            if column.kind is not Kind.TEXT
        ]
        body = self._seen(code, row, is_final=end <= self._selection.now)
        return str(start.timestamp()), body | {"effectivePeriod": self._span(start, end), "component": components}

    def _expression(self, row: Json) -> tuple[str, Json]:
        body = self._seen("expression", row, is_final=not row["provisional"])
        body["effectivePeriod"] = self._span(row["time"], row["time"] + SLOT)
        if row["expression"]:
            body["valueCodeableConcept"] = codes.expression(row["expression"])
        else:
            body["dataAbsentReason"] = concept(f"status-{row['status']}", row["reason"])
        shares = (name for name in ("confidence", "distress") if row[name] is not None)
        body["component"] = [{"code": concept(name), **_value(Kind.SHARE, row[name])} for name in shares]
        if row["eyes"]:
            body["component"].append({"code": concept("eyes"), "valueString": row["eyes"]})
        return str(row["time"].timestamp()), body

    def _alert(self, row: Json) -> tuple[str, Json]:
        return row["id"], self._seen("trial-alert" if row["trial"] else "alert", row, is_final=bool(row["outcome"])) | {
            "effectivePeriod": self._period(row["time"], row["closed_at"]),
            "valueCodeableConcept": row["outcome"] and concept(f"outcome-{row['outcome']}"),
            "performer": row["closed_by"] and [{"display": row["closed_by"]}],
            "note": _notes(words_on(row)),
        }

    def _episode(self, row: Json) -> tuple[str, Json]:
        body = self._seen("episode", row, is_final=self._selection.now - row["ends_at"] > _LONG_OVER)
        return str(row["time"].timestamp()), body | {"effectivePeriod": self._period(row["time"], row["ends_at"])}

    def _note(self, row: Json) -> tuple[str, Json]:
        return row["id"], self._by_staff(f"note-{row['kind']}", row) | {"valueString": row["text"]}

    def _finding(self, row: Json) -> tuple[str, Json]:
        return row["id"], self._by_staff("finding", row) | {"valueCodeableConcept": concept(f"sign-{row['sign']}")}

    def _assessment(self, row: Json) -> tuple[str, Json]:
        items = (name for name in codes.PAINAD_ITEMS if row[name] is not None)
        return row["id"], self._by_staff(f"pain-score-{row['scale']}", row, row["scale_name"]) | {
            "valueInteger": row["score"],
            "component": [
                {"code": concept(name), "valueInteger": row[name]} for name in ("highest", "threshold", *items)
            ],
        }

    def _action(self, row: Json) -> tuple[str, Json]:
        return row["id"], self._by_staff(f"action-{row['kind']}", row) | {"valueString": row["text"]}

    def _recheck(self, row: Json) -> tuple[str, Json]:
        components: list[Json] = [{"code": concept("due_at"), "valueDateTime": self.time(row["due_at"])}]
        if is_done := row["in_time"] is not None:
            components.append({"code": concept("in_time"), "valueBoolean": row["in_time"]})
        result = row["result"] and concept(f"recheck-{row['result']}")
        return row["id"], {
            "status": "final" if is_done else "cancelled" if result else "registered",
            "code": concept("recheck"),
            "effectivePeriod": self._period(row["time"], row["ended_at"] and max(row["time"], row["ended_at"])),
            "performer": row["by"] and [{"display": row["by"]}],
            "valueCodeableConcept" if is_done else "dataAbsentReason": result,
            "component": components,
        }

    def _by_staff(self, code: str, row: Json, text: str = "") -> Json:
        return {
            "status": "final",
            "code": concept(code, text),
            "effectiveDateTime": self.time(row["time"]),
            "performer": [{"display": row["by"]}],
        }

    def _slow_change(self, row: Json) -> tuple[str, Json]:
        days = {edge: day.isoformat() for edge, day in (("start", row["date"]), ("end", row["ended_on"])) if day}
        shares = ("usual_share", "recent_share")
        return days["start"], self._seen("slow-change", row, is_final=bool(row["ended_on"] and row["reviewed_at"])) | {
            "effectivePeriod": days,
            "component": [{"code": concept(name), **_value(Kind.SHARE, row[name])} for name in shares],
            "performer": row["reviewed_by"] and [{"display": row["reviewed_by"]}],
            "note": _notes({_("Review"): row["review"]}),
        }

    def _seen(self, code: str, row: Json, *, is_final: bool) -> Json:
        return {
            "status": "final" if is_final else "preliminary",
            "code": concept(code),
            "method": row.get("model") and {"text": row["model"]},
            "device": {"reference": self._device},
        }

    def _span(self, start: datetime, end: datetime) -> Json:
        """FHIR's periods include their end, and Mien's do not."""
        return self._period(start, end - timedelta(seconds=1))

    def _period(self, start: datetime, end: datetime | None) -> Json:
        return {"start": self.time(start), **({"end": self.time(end)} if end else {})}

    def _entry(self, kind: str, key: str, **elements: Any) -> Json:
        """FHIR allows no empty element. A score of 0 is not one."""
        uuid, present = str(self._id(key)), {name: value for name, value in elements.items() if value or value == 0}
        return {"fullUrl": f"urn:uuid:{uuid}", "resource": {"resourceType": kind, "id": uuid, **self.meta, **present}}

    def _id(self, key: str) -> UUID:
        """The same in every export of this home, so that a receiver can tell what it has had before."""
        return uuid5(self._installation, key)


def _value(kind: Kind, value: float | None) -> Json:
    if value is None:
        return {"dataAbsentReason": concept("nothing-readable")}
    if kind is Kind.SHARE:
        return {"valueQuantity": {"value": round(100 * value, SHARE_DECIMALS - 2), **_PERCENT}}
    return {"valueInteger": value}


def _notes(words: dict[str, str]) -> list[Json]:
    return [{"text": f"{label}: {text}"} for label, text in words.items() if text]

"""One resident's pages. The numbers and the sentences are those of the screens."""

import math
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from django.utils.translation import gettext as _

from healthcare.alerts.changes import changes_during, rise_in_words
from healthcare.alerts.models import Change, Outcome
from healthcare.care import patterns
from healthcare.care.models import Sign
from healthcare.exports.report import charts, eyes, pain
from healthcare.exports.report.fonts import own_lines, own_words
from healthcare.exports.selection import Selection
from healthcare.exports.tables import ALERTS, EPISODES, FINDINGS, NOTES
from healthcare.exports.tables.events import words_on
from healthcare.exports.tables.table import Table
from healthcare.home.formats import format_date
from healthcare.residents.models import Stay
from healthcare.timeline import series, trends, words
from healthcare.timeline.comparison import Comparison
from healthcare.timeline.models import NoteKind
from healthcare.timeline.ranges import Period
from healthcare.timeline.rules import SLOT
from healthcare.timeline.time_of_day import DaysByHour

Data = dict[str, Any]

MOST_LISTED = 25
MOST_TABLE_ROWS = 14


def span_in_words(first: date, last: date) -> str:
    return _day(first) if first == last else _("%(first)s to %(last)s") % {"first": _day(first), "last": _day(last)}


def figures(period: Period) -> dict[str, str]:
    share = period.negative_share
    return {
        _("Face read"): words.duration(period.tally.readable * SLOT),
        _("Coverage"): words.percent(period.coverage),
        _("Looked distressed"): _("not read") if share is None else words.percent(share),
    }


class Chapter:
    def __init__(self, selection: Selection, stay: Stay) -> None:
        self._selection, self._stay = selection, stay
        first, last = selection.spans.get(stay.resident_id, (selection.first, selection.first))
        self._trend = trends.trend(stay.resident_id, first, last, now=selection.now)
        self._alerts, self._episodes, self._notes = map(self._rows_of, (ALERTS, EPISODES, NOTES))
        self._findings, self._pain = self._rows_of(FINDINGS), pain.entries_of(stay.resident_id, selection)
        self._medication = [note for note in self._notes if note["kind"] == NoteKind.MEDICATION]

    @property
    def rows(self) -> int:
        listed = (self._trend.days.periods, self._alerts, self._episodes, self._notes, self._findings, self._pain)
        return sum(len(each) for each in listed)

    def as_data(self, compare_at: date | None, compare_days: int) -> Data:
        resident, room, days = self._stay.resident, self._stay.room, self._trend.days
        details = {
            _("Room"): f"{own_words(room.name_with_bed(self._stay.bed))}, {own_words(room.unit.name)}",
            _("Born"): resident.born_on and _day(resident.born_on),
            _("Reference"): resident.reference and own_words(resident.reference),
            _("Discharged"): self._stay.ends_at and _day(self._selection.date_of(self._stay.ends_at)),
            _("Conditions that affect the face"): resident.conditions and own_words(resident.conditions),
        }
        counts = {_("Episodes"): str(len(self._episodes)), _("Alerts"): str(len(self._alerts))}
        return {
            "name": own_words(resident.name),
            "details": [(label, detail) for label, detail in details.items() if detail],
            "figures": list((figures(days.total) | counts).items()),
            "summary": words.what_was_read(days.total),
            "sections": [
                *(self._charts() if days.total.tally.readable else []),
                *self._comparison(compare_at, compare_days),
                *self._slow_changes(),
                self._alerts_listed(),
                *self._findings_listed(),
                *self._pain_sections(),
                self._notes_listed(),
            ],
        }

    def _charts(self) -> list[Data]:
        days = self._trend.days
        axis = charts.Axis(days)
        scored = [self._selection.date_of(each.at) for each in self._pain if each.kind == "score"]
        marks = charts.Marks(self._days_of(self._alerts), self._days_of(self._medication), scored)
        distress = charts.distress(axis, self._trend, marks)
        return [
            _section(_("Distress against their usual"), words.against_the_usual(self._trend), chart=distress),
            _section(_("Time of day"), words.time_of_the_day(DaysByHour.of(days.periods)), chart=charts.hours(axis)),
            _section(_("The mix of expressions"), self._mix_in_words(), chart=charts.mix(axis)),
            *eyes.by_day(axis),
            _section(_("In numbers"), table=self._in_numbers()),
        ]

    def _mix_in_words(self) -> str:
        tally = self._trend.days.total.tally
        shares = (
            f"{words.MIX_WORDS[part]} {words.percent(slots / tally.readable)}"
            for part, slots in series.mix_of(tally).items()
            if slots
        )
        return _("Of the time read: %(shares)s.") % {"shares": ", ".join(shares)}

    def _in_numbers(self) -> Data:
        days, alerted = self._trend.days.periods, self._days_of(self._alerts)
        step = 1 if len(days) <= MOST_TABLE_ROWS else 7 * math.ceil(len(days) / 7 / MOST_TABLE_ROWS)
        rows = []
        for group in (days[at : at + step] for at in range(0, len(days), step)):
            first, last = group[0].date, group[-1].date
            alerts = sum(first <= day <= last for day in alerted)
            rows.append(
                [
                    span_in_words(first, last),
                    *figures(Period.joining(group)).values(),
                    str(alerts),
                ]
            )
        return {"heads": [_("Days"), *figures(days[0]), _("Alerts")], "rows": rows}

    def _comparison(self, pivot: date | None, days_each_side: int) -> list[Data]:
        """Unless a day was chosen, that of the latest change of medication."""
        if not (pivot := pivot or max(self._days_of(self._medication), default=None)):
            return []
        days, result = trends.before_and_after(self._stay.resident_id, pivot, days_each_side, now=self._selection.now)
        noted = [note for note in self._notes if self._selection.date_of(note["time"]) == pivot]
        occasions = [
            f"{NoteKind(note['kind']).label}: {own_lines(note['text'])}"
            for note in [note for note in noted if note in self._medication] or noted[:3]
            if note["text"]
        ]
        title = _("Before and after %(day)s") % {"day": _day(pivot)}
        span = _("This looks at %(days)d days on each side.") % {"days": days_each_side}
        section = _section(title, *occasions, f"{span} {words.before_and_after(result)}", verdict=words.verdict(result))
        if isinstance(result, Comparison):
            section["sentences"].append(words.matching_hours(result))
            section["chart"] = charts.before_and_after(days, result)
        return eyes.beside(section | {"caution": " ".join(words.cautions(result))}, days, result)

    def _slow_changes(self) -> list[Data]:
        """Also one that was noticed earlier, if it lasted into these days."""
        changes = list(changes_during(self._stay.resident_id, self._selection.first, self._selection.last))
        rows = [[_lasted(change), rise_in_words(change), self._review(change)] for change in changes[-MOST_LISTED:]]
        heads = [_("When"), _("What Mien saw"), _("Review")]
        return [_listed(_("Slow changes"), heads, rows, of=len(changes))] if changes else []

    def _review(self, change: Change) -> str:
        if not (change.reviewed_at and change.reviewed_by):
            return _("Not reviewed")
        who = f"{own_words(change.reviewed_by.name)}, {self._when(change.reviewed_at)}"
        corrected = _("Corrected %(time)s") % {"time": self._when(change.corrected_at)} if change.corrected_at else ""
        return "\n".join(filter(None, [own_lines(change.note), who, corrected]))

    def _alerts_listed(self) -> Data:
        rows = [[self._when(alert["time"]), _outcome(alert), _said_of(alert)] for alert in self._alerts[-MOST_LISTED:]]
        return _listed(_("Alerts"), [_("Opened"), _("Staff found"), _("In their words")], rows, of=len(self._alerts))

    def _findings_listed(self) -> list[Data]:
        found = self._findings
        rows = [[self._when(each["time"]), str(Sign(each["sign"]).label), own_words(each["by"])] for each in found]
        heads = [_("When"), _("What"), _("Who")]
        return [_listed(_("Distress that staff found"), heads, rows[-MOST_LISTED:], of=len(rows))] if rows else []

    def _pain_sections(self) -> list[Data]:
        resident_id, sections = self._stay.resident_id, []
        if causes := pain.causes(resident_id, self._selection):
            hours = _(
                "Closed alerts, by the hour at which the distress began. Mien sees some hours better than others."
            )
            sections.append(_section(_("What staff found, by time of day"), hours, table=causes))
        if followed := pain.followed(resident_id, self._selection):
            sections.append(_section(_("What followed each action"), str(patterns.NO_CLAIM), table=followed))
        if comforts := patterns.comforts_of(resident_id):
            sections.append(_section(_("What comforts them"), own_lines(comforts)))
        rows = [[self._when(entry.at), *pain.cells_of(entry)] for entry in self._pain[-MOST_LISTED:]]
        heads = [_("When"), _("What"), _("Who, and their words")]
        return [*sections, _listed(_("Pain scores, actions and rechecks"), heads, rows, of=len(self._pain))]

    def _notes_listed(self) -> Data:
        """If there are too many, meals give way to medication and pain."""
        weighty = (NoteKind.MEDICATION, NoteKind.PAIN)
        chosen = sorted(self._notes, key=lambda note: note["kind"] in weighty)[-MOST_LISTED:]
        rows = [
            [self._when(note["time"]), str(NoteKind(note["kind"]).label), own_lines(note["text"])]
            for note in sorted(chosen, key=lambda note: note["time"])
        ]
        return _listed(_("Notes"), [_("When"), _("What"), _("In their words")], rows, of=len(self._notes))

    def _rows_of(self, table: Table) -> list[Data]:
        chunks = table.read(self._selection, self._stay, self._selection.start)
        return [table.named(row) for rows in chunks for row in rows]

    def _days_of(self, events: Sequence[Data]) -> list[date]:
        return [self._selection.date_of(event["time"]) for event in events]

    def _when(self, moment: datetime) -> str:
        return format_date(moment.astimezone(self._selection.home.zone), "j M Y, H:i")


def _section(title: str, *sentences: str, **parts: Any) -> Data:
    return {"title": title, "sentences": list(sentences), **parts}


def _listed(title: str, heads: list[str], rows: list[list[str]], *, of: int) -> Data:
    if not rows:
        return _section(title, _("There were none on these days."))
    some = _("These are %(shown)d of %(all)d. The workbook has them all.") % {"shown": len(rows), "all": of}
    return _section(title, *([some] if len(rows) < of else []), events={"heads": heads, "rows": rows})


def _lasted(change: Change) -> str:
    if change.ended_on:
        return span_in_words(change.noticed_on, change.ended_on)
    return _("Since %(day)s") % {"day": _day(change.noticed_on)}


def _outcome(alert: Data) -> str:
    found = str(Outcome(alert["outcome"]).label) if alert["outcome"] else _("Still open")
    return _("%(outcome)s (silent trial)") % {"outcome": found} if alert["trial"] else found


def _said_of(alert: Data) -> str:
    return "\n".join(f"{label}: {own_lines(text)}" for label, text in words_on(alert).items())


def _day(day: date) -> str:
    return format_date(day, "j M Y")

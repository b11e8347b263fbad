"""Mien's own code system. Each Bundle carries it, so that a receiver needs no terminology server."""

from typing import Any

from healthcare.alerts.models import Outcome
from healthcare.care.models import Help, Result, Sign
from healthcare.exports.about import VERSION
from healthcare.exports.tables.pain import ASSESSMENTS, RECHECKS
from healthcare.exports.tables.summaries import COUNTS
from healthcare.exports.tables.table import Kind
from healthcare.timeline.models import NoteKind
from recognition.reading import EXPRESSIONS, Status

Json = dict[str, Any]

SYSTEM = "urn:uuid:7d0c6a52-3f0e-4b8d-9a41-5e2f8c1b6d93"
"""A UUID, because Mien has no domain that would be the same in every home."""

PAINAD_ITEMS = [column.name for column in ASSESSMENTS.columns if column.name.startswith("painad_")]
_OF_PAIN = {*PAINAD_ITEMS, "highest", "threshold", "due_at", "in_time"}

_MEANINGS = {
    "monitor": "Software that reads facial expression from depth sensors.",
    "range-summary": "Facial expression, counted in 10 s slots over the whole export.",
    "day-summary": "Facial expression, counted in 10 s slots over a local day.",
    "quarter-hour-summary": "Facial expression, counted in 10 s slots over a quarter-hour.",
    "expression": "Facial expression in one 10 s slot. It is preliminary if read without a resting face.",
    "confidence": "The model's probability for the expression.",
    "distress": "The model's probability that the face showed distress of any kind.",
    "eyes": "Whether the eyes looked open or closed.",
    "nothing-readable": "No slot was readable, which says nothing of how the resident was.",
    "episode": "A span in which the resident looked distressed.",
    "alert": "Staff were told that the resident looked distressed. The value is what they found.",
    "slow-change": "Days on which the resident looked distressed more than usual. The note is a clinician's review.",
    "usual_share": "The negative share of an average day before a slow change.",
    "recent_share": "The moving average of the negative share: its latest or, once the change has ended, its highest.",
    "trial-alert": "An alert in a silent trial, which called nobody.",
    "finding": "Distress that staff found by themselves.",
    "pain-score-painad": "Staff's total on PAINAD (Warden, Hurley and Volicer, 2003), from 0 to 10.",
    "pain-score-self_report": "The resident's own rating of their pain, from 0 to 10.",
    "pain-score-other": "Staff's total on the pain scale that the code's text names.",
    "recheck": "Staff were to look again at a resident in pain. The period runs from its setting to its end.",
    **{column.name: column.meaning for column in (*ASSESSMENTS.columns, *RECHECKS.columns) if column.name in _OF_PAIN},
    **{column.name: column.meaning for column in COUNTS if column.kind is not Kind.TEXT},
    **{f"looked-{name}": f"The face showed {name}. It is an expression, not a feeling." for name in EXPRESSIONS},
    **{f"status-{each}": f"No face was read: {each.replace('_', ' ')}." for each in Status if each != Status.READ},
}


def concept(code: str, text: str = "") -> Json:
    return {"coding": [{"system": SYSTEM, "code": code, "display": _display(code)}], **({"text": text} if text else {})}


def expression(name: str) -> Json:
    """One that only some other model knows has no code."""
    return concept(f"looked-{name}") if name in EXPRESSIONS else {"text": name}


def code_system() -> Json:
    meanings = _MEANINGS | {
        **{f"outcome-{each}": f"Staff found: {each.label}." for each in Outcome},
        **{f"note-{each}": f"Staff noted: {each.label}." for each in NoteKind},
        **{f"sign-{each}": f"Staff found: {each.label}." for each in Sign},
        **{f"action-{each}": f"What staff did: {each.label}." for each in Help},
        **{f"recheck-{each}": f"At a recheck: {each.label}." for each in Result},
    }
    return {
        "resourceType": "CodeSystem",
        "id": SYSTEM.removeprefix("urn:uuid:"),
        "url": SYSTEM,
        "version": str(VERSION),
        "name": "Mien",
        "status": "active",
        "caseSensitive": True,
        "content": "complete",
        "concept": [
            {"code": code, "display": _display(code), "definition": meaning} for code, meaning in meanings.items()
        ],
    }


def _display(code: str) -> str:
    """In a record among pulses and weights, a summary must say what it is of."""
    words = code.replace("_", " ").replace("-", " ")
    return f"Facial expression: {words}" if code.endswith("-summary") else words.capitalize()

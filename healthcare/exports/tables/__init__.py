"""A history as tables. CSV, XLSX, FHIR and the read API all take their rows from here."""

from healthcare.exports.tables.events import ALERTS, EPISODES, FINDINGS, NOTES, SLOW_CHANGES, SPOT_CHECKS
from healthcare.exports.tables.observations import OBSERVATIONS
from healthcare.exports.tables.pain import ACTIONS, ASSESSMENTS, RECHECKS
from healthcare.exports.tables.summaries import DAYS, QUARTER_HOURS, RESIDENTS

EVENTS = (ALERTS, EPISODES, NOTES, SLOW_CHANGES, FINDINGS, ASSESSMENTS, ACTIONS, RECHECKS)
TABLES = {table.name: table for table in (DAYS, QUARTER_HOURS, OBSERVATIONS, *EVENTS, SPOT_CHECKS, RESIDENTS)}

__all__ = [
    "ACTIONS",
    "ALERTS",
    "ASSESSMENTS",
    "DAYS",
    "EPISODES",
    "EVENTS",
    "FINDINGS",
    "NOTES",
    "OBSERVATIONS",
    "QUARTER_HOURS",
    "RECHECKS",
    "RESIDENTS",
    "SLOW_CHANGES",
    "TABLES",
]

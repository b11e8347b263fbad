"""Everything that `pilot.typ` prints."""

from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from healthcare.exports.report.fonts import own_words
from healthcare.home.models import Home
from healthcare.web.pilot.presenters.report import Report, Table


def contents(report: Report, home: Home) -> dict[str, Any]:
    return {
        "language": (get_language() or "en").partition("-")[0],
        "title": _("Pilot report"),
        "home": own_words(home.name),
        "days": report.span.in_words,
        "simulated": _("Simulated home. No real person is shown.") if home.simulated else "",
        "warning": "",
        "footer": _("Confidential. Mien sees expression, not feeling, and diagnoses nothing."),
        "verdict": report.verdict,
        "sentences": [report.basis, report.for_whom],
        "headline": report.headline,
        "groups": [
            (group.title, group.meaning, ", ".join(own_words(line.name) for line in group.lines))
            for group in report.groups
        ],
        "tables": [_table(table) for table in (*report.tables, report.by_resident(report.residents)) if table.rows],
        "outcomes": {"title": _("What staff found at alerts"), "rows": report.outcomes},
        "about": {"title": _("How to read this"), "limits": report.limits},
    }


def _table(table: Table) -> dict[str, Any]:
    return table._asdict() | {"rows": [(own_words(line.name), figures) for line, figures in table.rows]}

"""The pack's consents, and the reviews that are overdue."""

from collections import defaultdict

from django.utils.translation import gettext as _

from healthcare.exports.report.fonts import own_words
from healthcare.home.queries import among
from healthcare.residents.models import Consent
from healthcare.web.papers.presenters.scope import Scope
from healthcare.web.papers.presenters.section import NOTHING, Section, Table


def consents(scope: Scope) -> Section:
    today = scope.now.astimezone(scope.home.zone).date()
    held = list(Consent.objects.overlapping(scope.start, scope.end).filter(resident__in=among(scope.stays)))
    by_resident = defaultdict(list)
    for consent in sorted(held, key=lambda each: each.starts_at):
        by_resident[consent.resident_id].append(consent)
    overdue = sorted((each for each in held if not each.ends_at and each.review_on < today), key=lambda c: c.review_on)

    rows = []
    for resident_id in scope.stays:
        told = [_cells(scope, each) for each in by_resident.get(resident_id, ())]
        rows += [[scope.who_and_where(resident_id), *each] for each in told or [[_("No consent"), *[NOTHING] * 4]]]
    late = [
        [scope.who_and_where(each.resident_id), scope.day(each.review_on), str((today - each.review_on).days)]
        for each in overdue
    ]
    figures = {
        _("Residents"): len(scope.stays),
        _("With a consent on these days"): len(by_resident),
        _("Reviews overdue today"): len(overdue),
    }
    said = _(
        "Nothing is captured in a room until everyone in it has agreed. An overdue review does not stop capture. "
        "Reviews are given as they stand today, %(day)s. The audit log has the earlier ones."
    )
    heads = [_("Resident"), _("Agreed"), _("Given by"), _("Given on"), _("Last review"), _("Next review")]
    tables = [
        Table(_("Overdue reviews"), [_("Resident"), _("Was due"), _("Days overdue")], [1, 1, 1], late),
        Table(_("Each consent"), heads, [3, 2.6, 2.6, 1.7, 1.7, 1.9], rows),
    ]
    return Section(_("Consents"), figures, [said % {"day": scope.day(today)}], tables)


def _cells(scope: Scope, consent: Consent) -> list[str]:
    proxy = f"{own_words(consent.proxy_name)}\n{own_words(consent.proxy_authority)}"
    return [
        _("Only that a room-mate may have a sensor")
        if consent.for_room_mates_only
        else _("Mien may read this resident's face"),
        proxy if consent.proxy_name else _("The resident"),
        scope.day(consent.starts_at),
        scope.day(consent.reviewed_at) if consent.reviewed_at else NOTHING,
        _("Ended %(day)s") % {"day": scope.day(consent.ends_at)} if consent.ends_at else scope.day(consent.review_on),
    ]

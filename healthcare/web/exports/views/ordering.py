"""Asking for an export. What a worker then makes is in `export_jobs`."""

from datetime import timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.http import HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from healthcare.accounts.models import Role
from healthcare.accounts.queries import units_of
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.exports import selection, services, streaming, tasks
from healthcare.exports.models import Format
from healthcare.exports.orders import FILE_TYPES
from healthcare.home.models import Unit
from healthcare.residents.models import Stay
from healthcare.timeline.models import NoteKind
from healthcare.web.access import StaffRequest, page
from healthcare.web.exports.forms import ExportForm
from healthcare.web.lookups import latest_stay
from healthcare.web.submitting import bad_address, posted, saving

USUAL_RANGE = timedelta(days=27)
NOTES_OFFERED = 50


@page(Role.CLINICIAN)
def of_resident(request: StaffRequest, resident_id: int) -> HttpResponseBase:
    stay = latest_stay(request, resident_id, Role.CLINICIAN)
    if request.method != "POST":
        audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    notes = list(stay.resident.notes.exclude(kind=NoteKind.MEAL).order_by("-at")[:NOTES_OFFERED])
    select = partial(selection.of_resident, stay)
    form = ExportForm(posted(request), select=select, notes=notes, initial=_initial(request, stay))
    return _deliver(request, form) or render(request, "exports/order.html", {"form": form, "stay": stay})


@page(Role.CLINICIAN)
def of_unit(request: StaffRequest, unit_id: int) -> HttpResponseBase:
    unit = _unit(request, unit_id)
    form = ExportForm(posted(request), select=partial(selection.of_unit, request.user, unit), initial=_initial(request))
    return _deliver(request, form) or render(request, "exports/order.html", {"form": form, "unit": unit})


@require_GET
@page(Role.CLINICIAN)
def csv_of_resident(request: StaffRequest, resident_id: int) -> HttpResponseBase:
    return _csv(request, partial(selection.of_resident, latest_stay(request, resident_id, Role.CLINICIAN)))


@require_GET
@page(Role.CLINICIAN)
def csv_of_unit(request: StaffRequest, unit_id: int) -> HttpResponseBase:
    return _csv(request, partial(selection.of_unit, request.user, _unit(request, unit_id)))


def _unit(request: StaffRequest, unit_id: int) -> Unit:
    return get_object_or_404(units_of(request.user, Role.CLINICIAN), pk=unit_id)


def _initial(request: StaffRequest, stay: Stay | None = None) -> dict[str, Any]:
    """The days that the address names, or else the last four weeks of the stay."""
    last = timezone.localdate(stay.ends_at if stay else None)
    return {"first": last - USUAL_RANGE, "last": last} | request.GET.dict()


def _csv(request: StaffRequest, select: Any) -> HttpResponseBase:
    form = ExportForm({**request.GET.dict(), "format": Format.CSV}, select=select)
    return _deliver(request, form) or bad_address(request, form)


def _deliver(request: StaffRequest, form: ExportForm) -> HttpResponseBase | None:
    """The file itself if it can be streamed, or else the page on which it will appear. None if it is refused."""
    if not form.is_valid():
        return None
    if streaming.suits(form.order):
        services.record(form.order, Action.EXPORTED, by=request.user)
        return StreamingHttpResponse(
            streaming.chunks(form.order),
            content_type=FILE_TYPES[Format.CSV].media_type,
            headers={"Content-Disposition": content_disposition_header(True, form.order.file_name)},
        )
    with saving(form):
        transaction.on_commit(partial(tasks.wake_worker, services.queue(form.order, by=request.user)))
        return redirect("exports")
    return None

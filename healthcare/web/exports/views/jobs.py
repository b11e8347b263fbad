"""A clinician's own exports: their progress, and the files."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from healthcare.accounts.models import Role
from healthcare.accounts.queries import units_of
from healthcare.audit.models import Action
from healthcare.exports import file_store, services
from healthcare.exports.models import Job
from healthcare.exports.orders import FILE_TYPES
from healthcare.exports.queries import jobs_of, order_of
from healthcare.exports.selection import exportable_by
from healthcare.web.access import StaffRequest, page
from healthcare.web.exports.presenters import JobList


@page(Role.CLINICIAN)
def everything(request: StaffRequest) -> HttpResponse:
    stays = list(exportable_by(request.user))
    units = units_of(request.user, Role.CLINICIAN).order_by("name")
    context = {"units": {unit: [stay for stay in stays if stay.room.unit == unit] for unit in units}}
    return render(request, "exports/list.html", context | {"job_list": _job_list(request)})


@page(Role.CLINICIAN, polled=True)
def live(request: StaffRequest) -> HttpResponse:
    return render(request, "exports/live.html", {"job_list": _job_list(request)})


@require_GET
@page(Role.CLINICIAN)
def download(request: StaffRequest, job_id: int) -> HttpResponseBase:
    job = get_object_or_404(jobs_of(request.user), pk=job_id, state=Job.State.READY)
    try:
        file = file_store.load(job.file)
    except OSError:
        messages.warning(request, _("The file cannot be opened just now. Try again, or make the export afresh."))
        return redirect("exports")
    order, file_type = order_of(job), FILE_TYPES[job.format]
    services.record(order, Action.DOWNLOADED_EXPORT, by=request.user)
    headers = {"Content-Encoding": "gzip"} if file_type.is_text else {}
    return FileResponse(
        file, as_attachment=True, filename=order.file_name, content_type=file_type.media_type, headers=headers
    )


@require_POST
@page(Role.CLINICIAN)
def delete(request: StaffRequest, job_id: int) -> HttpResponse:
    services.delete(Job.objects.filter(pk=get_object_or_404(request.user.exports, pk=job_id).pk))
    return redirect("exports")


def _job_list(request: StaffRequest) -> JobList:
    return JobList(list(jobs_of(request.user)), timezone.now())

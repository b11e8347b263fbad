from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.home.languages import in_english
from healthcare.web.access import StaffRequest, page
from healthcare.web.audit import as_csv
from healthcare.web.audit.forms import SearchForm
from healthcare.web.audit.presenters import PAGE, Log
from healthcare.web.submitting import bad_address


@page(Role.ADMINISTRATOR)
def search(request: StaffRequest) -> HttpResponse:
    log = Log(request.user)
    form = SearchForm(request.GET, residents=log.residents, people=log.people)
    if not form.is_valid():
        return bad_address(request, form)
    audit.record_view(request.user, Action.VIEWED_AUDIT)
    lines = log.lines(log.search(**form.wanted(request.home.zone), most=PAGE))
    older = lines[-1].entry.pk if len(lines) == PAGE else None
    return render(request, "audit/log.html", {"form": form, "lines": lines, "older": older})


@require_GET
@page(Role.ADMINISTRATOR)
def download(request: StaffRequest) -> HttpResponse:
    """Every entry that the same search finds, oldest first. It is refused rather than cut short."""
    log, home = Log(request.user), request.home
    form = SearchForm(request.GET, residents=log.residents, people=log.people)
    if not form.is_valid():
        return bad_address(request, form)
    ids = log.search(**form.wanted(home.zone), most=as_csv.MOST_ENTRIES + 1)
    if len(ids) > as_csv.MOST_ENTRIES:
        too_many = _("That is more than %(count)d entries. Go back, and search for fewer days.")
        form.add_error(None, too_many % {"count": as_csv.MOST_ENTRIES})
        return bad_address(request, form)
    with in_english():  # A new log, since the form's has its names in the reader's language.
        table = as_csv.table(reversed(Log(request.user).lines(ids)), home.zone, simulated=home.simulated)
    audit.record(request.user, Action.EXPORTED_AUDIT, form.cleaned_data["resident"])
    headers = {"Content-Disposition": content_disposition_header(True, "mien-audit-log.csv")}
    return HttpResponse(table, "text/csv; charset=utf-8", headers=headers)

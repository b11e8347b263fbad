from django.http import HttpResponseBase, StreamingHttpResponse

from healthcare.accounts.models import Role
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.exports import spreadsheet, tables
from healthcare.timeline.rules import day_bounds
from healthcare.web.access import StaffRequest, page
from healthcare.web.forms.history import ExportForm
from healthcare.web.views.finding import latest_stay
from healthcare.web.views.problem import bad_address

TABLES = {"observations": tables.observations, "quarter_hours": tables.quarter_hours}


@page(Role.CLINICIAN)
def csv(request: StaffRequest, resident_id: int) -> HttpResponseBase:
    resident = latest_stay(request, resident_id, Role.CLINICIAN).resident
    form = ExportForm(request.GET)
    if not form.is_valid():
        return bad_address(request, form)
    first, last, table = (form.cleaned_data[field] for field in ("first", "last", "rows"))
    start, _ = day_bounds(first, request.home.zone)
    _, end = day_bounds(last, request.home.zone)
    audit.record(request.user, Action.EXPORTED, resident_id, detail=f"{table}.csv, {first} / {last}")
    # No name in the file's name: it shows in download lists that other people see.
    filename = f"mien-resident-{resident.pk}-{table}-{first}-to-{last}.csv"
    return StreamingHttpResponse(
        spreadsheet.stream(TABLES[table](request.home, resident, start, end)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{filename}"'},
    )

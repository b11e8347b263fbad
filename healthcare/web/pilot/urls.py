from django.urls import path

from healthcare.web.pilot.views import checks, found, planning, report

urlpatterns = [
    path("found/", found.record, name="found"),
    path("residents/<id:resident_id>/found/<id:finding_id>/", found.one, name="finding"),
    path("spot-checks/<id:check_id>/", checks.answer, name="spot-check"),
    path("set-up/pilot/", planning.plan, name="pilot"),
    path("set-up/pilot/end/", planning.end, name="pilot-end"),
    path("pilot/", report.on_screen, name="pilot-report"),
    path("pilot/report.pdf", report.as_pdf, name="pilot-pdf"),
    path("pilot/table.csv", report.as_table, name="pilot-table"),
]

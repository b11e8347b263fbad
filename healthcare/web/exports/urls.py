from django.urls import path

from healthcare.web.exports.views import jobs, ordering

urlpatterns = [
    path("residents/<id:resident_id>/export/", ordering.of_resident, name="export-resident"),
    path("residents/<id:resident_id>/export.csv", ordering.csv_of_resident, name="export"),
    path("units/<id:unit_id>/export/", ordering.of_unit, name="export-unit"),
    path("units/<id:unit_id>/export.csv", ordering.csv_of_unit, name="export-unit-csv"),
    path("exports/", jobs.everything, name="exports"),
    path("exports/live/", jobs.live, name="exports-live"),
    path("exports/<id:job_id>/", jobs.download, name="export-download"),
    path("exports/<id:job_id>/delete/", jobs.delete, name="export-delete"),
]

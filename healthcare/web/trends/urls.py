from django.urls import path

from healthcare.web.trends.views import comparison, resident, unit

urlpatterns = [
    path("residents/<id:resident_id>/", resident.timeline, name="resident"),
    path("residents/<id:resident_id>/before-and-after/", comparison.before_and_after, name="before-and-after"),
    path("trends/", unit.overview, name="trends"),
    path("trends/<id:unit_id>/", unit.overview, name="unit-trends"),
]

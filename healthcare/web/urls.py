from django.urls import include, path, register_converter
from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # SQLite raises an error for a number beyond 64 bits, where a 404 is due.


register_converter(IdConverter, "id")

FEATURES = (
    "ward",
    "alerts",
    "handover",
    "notes",
    "pain",
    "pilot",
    "wall",
    "residents",
    "trends",
    "exports",
    "papers",
    "sensors",
    "phones",
    "faults",
    "account",
    "staff",
    "home",
    "audit",
)
urlpatterns = [path("", include(f"healthcare.web.{feature}.urls")) for feature in FEATURES]

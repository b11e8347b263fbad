from django.urls import path

from devices import wire
from healthcare.api.clips import Clips
from healthcare.api.health import healthz

urlpatterns = [
    path(wire.PATH.removeprefix("/"), Clips.as_view(), name="clips"),
    path("healthz", healthz, name="healthz"),
]

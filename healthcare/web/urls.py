from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path, register_converter
from django.urls.converters import IntConverter

from healthcare.web.views import alert, export, resident, resting_face, sensors, start, ward


class IdConverter(IntConverter):
    regex = "[0-9]{1,18}"  # SQLite raises an error for a number beyond 64 bits, where a 404 is due.


register_converter(IdConverter, "id")

urlpatterns = [
    path("", start.start, name="start"),
    path("sign-in/", LoginView.as_view(template_name="sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("ward/", ward.ward, name="ward"),
    path("ward/live/", ward.live, name="ward-live"),
    path("alerts/<id:alert_id>/", alert.detail, name="alert"),
    path("alerts/<id:alert_id>/going/", alert.going, name="alert-going"),
    path("residents/<id:resident_id>/", resident.timeline, name="resident"),
    path("residents/<id:resident_id>/export.csv", export.csv, name="export"),
    path("residents/<id:resident_id>/resting-face/", resting_face.progress, name="resting-face"),
    path("residents/<id:resident_id>/resting-face/begin/", resting_face.begin, name="resting-face-begin"),
    path("residents/<id:resident_id>/resting-face/cancel/", resting_face.cancel, name="resting-face-cancel"),
    path("sensors/", sensors.fleet, name="sensors"),
    path("sensors/register/", sensors.register, name="sensor-register"),
    path("sensors/<id:sensor_id>/retire/", sensors.retire, name="sensor-retire"),
]

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from healthcare.web.views import alert, export, resident, resting_face, sensors, start, ward

urlpatterns = [
    path("", start.start, name="start"),
    path("sign-in/", LoginView.as_view(template_name="sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("ward/", ward.ward, name="ward"),
    path("ward/live/", ward.live, name="ward-live"),
    path("alerts/<int:alert_id>/", alert.detail, name="alert"),
    path("alerts/<int:alert_id>/going/", alert.going, name="alert-going"),
    path("residents/<int:resident_id>/", resident.timeline, name="resident"),
    path("residents/<int:resident_id>/export.csv", export.csv, name="export"),
    path("residents/<int:resident_id>/resting-face/", resting_face.progress, name="resting-face"),
    path("residents/<int:resident_id>/resting-face/begin/", resting_face.begin, name="resting-face-begin"),
    path("residents/<int:resident_id>/resting-face/cancel/", resting_face.cancel, name="resting-face-cancel"),
    path("sensors/", sensors.fleet, name="sensors"),
    path("sensors/register/", sensors.register, name="sensor-register"),
    path("sensors/<int:sensor_id>/retire/", sensors.retire, name="sensor-retire"),
]

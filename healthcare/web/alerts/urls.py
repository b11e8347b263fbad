from django.urls import path

from healthcare.web.alerts.views import alert, duty, sensitivity, slow_change

urlpatterns = [
    path("set-up/sensitivity/", sensitivity.of_the_home, name="home-sensitivity"),
    path("residents/<id:resident_id>/sensitivity/", sensitivity.of_a_resident, name="sensitivity"),
    path("residents/<id:resident_id>/bar/reset/", sensitivity.reset_bar, name="bar-reset"),
    path("changes/<id:change_id>/", slow_change.review, name="change"),
    path("alerts/<id:alert_id>/", alert.detail, name="alert"),
    path("alerts/<id:alert_id>/going/", alert.going, name="alert-going"),
    path("alerts/<id:alert_id>/not-going/", alert.not_going, name="alert-not-going"),
    path("alerts/<id:alert_id>/live/", alert.live, name="alert-live"),
    path("residents/<id:resident_id>/silence/", alert.silence, name="silence"),
    path("residents/<id:resident_id>/silence/end/", alert.end_silence, name="silence-end"),
    path("duty/begin/", duty.begin, name="duty-begin"),
    path("duty/end/", duty.end, name="duty-end"),
]

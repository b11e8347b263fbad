from django.urls import path

from healthcare.web.sensors import views

urlpatterns = [
    path("sensors/", views.fleet, name="sensors"),
    path("sensors/register/", views.register, name="sensor-register"),
    path("sensors/<id:sensor_id>/", views.one, name="sensor"),
    path("sensors/<id:sensor_id>/live/", views.live, name="sensor-live"),
    path("sensors/<id:sensor_id>/check/", views.check, name="sensor-check"),
    path("sensors/<id:sensor_id>/rename/", views.rename, name="sensor-rename"),
    path("sensors/<id:sensor_id>/move/", views.move, name="sensor-move"),
    path("sensors/<id:sensor_id>/pair/", views.pair_again, name="sensor-pair"),
    path("sensors/<id:sensor_id>/retire/", views.retire, name="sensor-retire"),
]

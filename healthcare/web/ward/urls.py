from django.urls import path

from healthcare.web.ward import views

urlpatterns = [
    path("ward/", views.ward, name="ward"),
    path("ward/live/", views.live, name="ward-live"),
]

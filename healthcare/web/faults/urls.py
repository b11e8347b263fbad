from django.urls import path

from healthcare.web.faults import views

urlpatterns = [
    path("faults/", views.current, name="faults"),
]

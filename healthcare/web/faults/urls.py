from django.urls import path

from healthcare.web.faults import views

urlpatterns = [
    path("faults/", views.current, name="faults"),
    path("faults/date/", views.confirm_date, name="confirm-date"),
]

from django.urls import path

from healthcare.web.handover import views

urlpatterns = [
    path("handover/", views.handover, name="handover"),
]

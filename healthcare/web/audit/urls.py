from django.urls import path

from healthcare.web.audit import views

urlpatterns = [
    path("audit/", views.search, name="audit"),
]

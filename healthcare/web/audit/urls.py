from django.urls import path

from healthcare.web.audit import views

urlpatterns = [
    path("audit/", views.search, name="audit"),
    path("audit/log.csv", views.download, name="audit-csv"),
]

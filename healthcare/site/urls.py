from django.urls import include, path

urlpatterns = [
    path("", include("healthcare.api.urls")),
    path("", include("healthcare.web.urls")),
]

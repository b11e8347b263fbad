from django.urls import path

from healthcare.web.papers import views

urlpatterns = [
    path("papers/", views.papers, name="papers"),
    path("papers/leaflet.pdf", views.leaflet, name="leaflet"),
    path("papers/consent-form.pdf", views.consent_form, name="consent-form"),
    path("papers/consent-form-<id:resident_id>.pdf", views.consent_form, name="own-consent-form"),
    path("papers/door-sign.pdf", views.door_sign, name="door-sign"),
    path("papers/inspection.pdf", views.inspection_pack, name="inspection-pack"),
]

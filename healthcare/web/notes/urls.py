from django.urls import path

from healthcare.web.notes import views

urlpatterns = [
    path("residents/<id:resident_id>/notes/", views.add, name="note-add"),
    path("residents/<id:resident_id>/notes/<id:note_id>/", views.one, name="note"),
    path("residents/<id:resident_id>/notes/put-back/", views.put_back, name="note-put-back"),
]

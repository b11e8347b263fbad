from django.urls import path

from healthcare.web.staff import views

urlpatterns = [
    path("staff/", views.everyone, name="staff"),
    path("staff/invite/", views.invite, name="invite"),
    path("staff/<id:user_id>/", views.person, name="person"),
    path("staff/<id:user_id>/link/", views.new_link, name="person-link"),
    path("staff/<id:user_id>/unlock/", views.unlock, name="person-unlock"),
    path("staff/<id:user_id>/remove-app/", views.remove_app, name="person-remove-app"),
    path("staff/<id:user_id>/deactivate/", views.deactivate, name="person-deactivate"),
]

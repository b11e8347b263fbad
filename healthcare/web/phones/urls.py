from django.urls import path

from healthcare.web.phones import views

urlpatterns = [
    path("phones/", views.listing, name="targets"),
    path("phones/add/", views.add, name="target-add"),
    path("phones/<id:target_id>/", views.detail, name="target"),
    path("phones/<id:target_id>/live/", views.live, name="target-live"),
    path("phones/<id:target_id>/change/", views.change, name="target-change"),
    path("phones/<id:target_id>/test/", views.test, name="target-test"),
    path("phones/<id:target_id>/remove/", views.remove, name="target-remove"),
    path("test-alert/<str:key>/", views.answer_test, name="test-alert"),
]

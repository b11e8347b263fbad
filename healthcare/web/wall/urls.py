from django.urls import path

from healthcare.web.wall.views import display, screens

urlpatterns = [
    path("wall/", display.wall, name="wall"),
    path("wall/live/", display.live, name="wall-live"),
    path("screens/", screens.every, name="screens"),
    path("screens/add/", screens.add, name="screen-add"),
    path("screens/<id:screen_id>/", screens.one, name="screen"),
    path("screens/<id:screen_id>/pair/", screens.pair_again, name="screen-pair"),
    path("screens/<id:screen_id>/remove/", screens.remove, name="screen-remove"),
]

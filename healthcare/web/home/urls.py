from django.urls import path

from healthcare.web.home.views import building, language, set_up, start

urlpatterns = [
    path("", start.start, name="start"),
    path("account/language/", language.choose, name="language"),
    path("set-up/", set_up.set_up, name="set-up"),
    path("set-up/home/", set_up.details, name="home"),
    path("set-up/retention/", set_up.retention, name="retention"),
    path("units/", building.overview, name="building"),
    path("units/add/", building.add_unit, name="unit-add"),
    path("units/<id:unit_id>/", building.unit, name="unit"),
    path("units/<id:unit_id>/remove/", building.remove_unit, name="unit-remove"),
    path("units/<id:unit_id>/rooms/", building.add_rooms, name="rooms-add"),
    path("rooms/<id:room_id>/", building.room, name="room"),
    path("rooms/<id:room_id>/berths/", building.add_berth, name="berth-add"),
    path("rooms/<id:room_id>/berths/remove/", building.remove_berth, name="berth-remove"),
    path("rooms/<id:room_id>/remove/", building.remove_room, name="room-remove"),
]

from django.urls import path

from healthcare.web.phones.views import service_worker, targets, this_phone

urlpatterns = [
    path("phones/", targets.listing, name="targets"),
    path("phones/add/", targets.add, name="target-add"),
    path("phones/<id:target_id>/", targets.detail, name="target"),
    path("phones/<id:target_id>/live/", targets.live, name="target-live"),
    path("phones/<id:target_id>/change/", targets.change, name="target-change"),
    path("phones/<id:target_id>/test/", targets.test, name="target-test"),
    path("phones/<id:target_id>/remove/", targets.remove, name="target-remove"),
    path("test-alert/<str:key>/", targets.answer_test, name="test-alert"),
    path("this-phone/", this_phone.show, name="this-phone"),
    path("this-phone/live/", this_phone.live, name="this-phone-live"),
    path("this-phone/subscribe/", this_phone.subscribe, name="this-phone-subscribe"),
    path("this-phone/test/", this_phone.test, name="this-phone-test"),
    path("this-phone/stop/", this_phone.stop, name="this-phone-stop"),
    path("this-phone/lost/", this_phone.report_loss, name="this-phone-lost"),
    path("received/<str:key>/", service_worker.receipt, name="push-receipt"),
    path("service-worker.js", service_worker.script, name="service-worker"),
]

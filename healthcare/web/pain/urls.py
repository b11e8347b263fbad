from django.urls import path

from healthcare.web.pain.views import record, scales, scoring

urlpatterns = [
    path("set-up/pain-scales/", scales.of_the_home, name="pain-scales"),
    path("residents/<id:resident_id>/pain/", record.of_a_resident, name="pain"),
    path("residents/<id:resident_id>/pain/score/", scoring.assess, name="assess"),
    path("residents/<id:resident_id>/pain/scores/<id:assessment_id>/", record.score, name="assessment"),
    path("residents/<id:resident_id>/pain/actions/<id:action_id>/", record.action, name="care-action"),
    path("residents/<id:resident_id>/comforts/", record.comforts, name="comforts"),
    path("rechecks/<id:recheck_id>/", scoring.check_again, name="recheck"),
]

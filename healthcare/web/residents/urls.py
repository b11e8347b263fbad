from django.urls import include, path

from healthcare.web.residents.views import consent, importing, privacy, resident, resting_face, restored, stay

of_a_resident = [
    path("resting-face/", resting_face.progress, name="resting-face"),
    path("resting-face/live/", resting_face.live, name="resting-face-live"),
    path("resting-face/begin/", resting_face.begin, name="resting-face-begin"),
    path("resting-face/cancel/", resting_face.cancel, name="resting-face-cancel"),
    path("resting-face/put-back/", resting_face.put_back, name="resting-face-put-back"),
    path("paperwork/", resident.one, name="stay-and-consent"),
    path("details/", resident.details, name="details"),
    path("erase/", resident.erase, name="erase"),
    path("move/", stay.move, name="move"),
    path("away/", stay.away, name="away"),
    path("back/", stay.back, name="back"),
    path("discharge/", stay.discharge, name="discharge"),
    path("readmit/", stay.readmit, name="readmit"),
    path("consent/", consent.record, name="consent"),
    path("consent/review/", consent.review, name="consent-review"),
    path("consent/withdraw/", consent.withdraw, name="consent-withdraw"),
    path("pause/", privacy.pause, name="pause"),
    path("resume/", privacy.resume, name="resume"),
    path("quiet-hours/", privacy.add_quiet_hours, name="quiet-hours"),
    path("quiet-hours/<id:hours_id>/remove/", privacy.remove_quiet_hours, name="quiet-hours-remove"),
    path("strike-out/", privacy.strike_out, name="strike-out"),
]

urlpatterns = [
    path("residents/", resident.everyone, name="residents"),
    path("residents/restored/", restored.review, name="restored"),
    path("residents/admit/", stay.admit, name="admit"),
    path("residents/import/", importing.upload, name="import"),
    path("residents/import/confirm/", importing.confirm, name="import-confirm"),
    path("residents/<id:resident_id>/", include(of_a_resident)),
]

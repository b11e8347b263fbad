from tests.healthcare.web.roles import ANYONE, CLINICIANS, SIGNING_IN, STAFF

ROUTES = {
    "sign-in": (None, ANYONE),
    "sign-out": (None, ANYONE),
    "forgot": (None, ANYONE),
    "welcome": ("token", ANYONE),
    "provider-sign-in": (None, ANYONE),
    "provider-join": ("token", ANYONE),
    "provider-back": (None, ANYONE),
    "provider-connect": (None, STAFF),
    "provider-device": (None, STAFF),
    "provider-disconnect": (None, STAFF),
    "code": (None, SIGNING_IN),
    "app": (None, STAFF),
    "account": (None, STAFF),
    "not-saved": (None, STAFF),
    "still-signed-in": (None, STAFF),
    "token-new": (None, CLINICIANS),
    "token-revoke": ("someone else's token", set()),
}


def subjects(ward, ada):
    token = ward.clinician.user.personal_tokens.create(name="Ours", expires_at="2028-01-01T00:00Z")
    return {"someone else's token": [token.pk]}

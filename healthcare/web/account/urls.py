from django.urls import path

from healthcare.web.account.views import account, personal_tokens, provider, second_factor, sign_in

urlpatterns = [
    path("sign-in/", sign_in.sign_in, name="sign-in"),
    path("sign-in/code/", second_factor.code, name="code"),
    path("sign-in/forgot/", sign_in.forgot, name="forgot"),
    path("sign-in/not-saved/", account.not_saved, name="not-saved"),
    path("sign-in/provider/", provider.sign_in, name="provider-sign-in"),
    path("sign-in/provider/back/", provider.back, name="provider-back"),
    path("sign-out/", sign_in.sign_out, name="sign-out"),
    path("welcome/<slug:token>/", sign_in.welcome, name="welcome"),
    path("welcome/<slug:token>/provider/", provider.join, name="provider-join"),
    path("account/", account.account, name="account"),
    path("account/app/", second_factor.set_up, name="app"),
    path("account/live/", account.still_signed_in, name="still-signed-in"),
    path("account/provider/", provider.connect, name="provider-connect"),
    path("account/provider/device/", provider.device, name="provider-device"),
    path("account/provider/disconnect/", provider.disconnect, name="provider-disconnect"),
    path("account/tokens/new/", personal_tokens.make, name="token-new"),
    path("account/tokens/<id:token_id>/revoke/", personal_tokens.revoke, name="token-revoke"),
]

from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def bad_address(request: HttpRequest, form: Form) -> HttpResponse:
    """Say which parameter of a GET was wrong, and why."""
    return render(request, "bad_address.html", {"form": form}, status=400)

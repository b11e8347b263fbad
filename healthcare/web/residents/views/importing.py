from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.web.access import StaffRequest, page
from healthcare.web.residents.forms.importing import ConfirmForm, UploadForm
from healthcare.web.submitting import posted
from healthcare.workflows.importing import services, table
from healthcare.workflows.importing.plan import Plan


@page(Role.ADMINISTRATOR)
def upload(request: StaffRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            rows = table.read(form.cleaned_data["file"], form.cleaned_data["encoding"])
        except ValidationError as error:
            form.add_error("file", error)
        else:
            order = form.cleaned_data["order"]
            return _preview(request, services.preview(rows, order=order, by=request.user), ConfirmForm.of(rows, order))
    return render(request, "residents/import.html", {"form": form})


@require_POST
@page(Role.ADMINISTRATOR)
def confirm(request: StaffRequest) -> HttpResponse:
    form = ConfirmForm(request.POST)
    if not form.is_valid():
        messages.warning(request, str(next(iter(form.errors.values()))[0]))
        return redirect("import")
    plan = services.carry_out(**form.cleaned_data, by=request.user)
    if plan.faulty:  # The home has changed since the preview.
        return _preview(request, plan, form)
    done = ngettext(
        "%(count)d resident is admitted. Nothing is captured until their consent is recorded.",
        "%(count)d residents are admitted. Nothing is captured until their consents are recorded.",
        len(plan.new),
    )
    messages.success(request, done % {"count": len(plan.new)})
    return redirect("residents")


def _preview(request: StaffRequest, plan: Plan, form: ConfirmForm) -> HttpResponse:
    return render(request, "residents/import_preview.html", {"plan": plan, "form": form})

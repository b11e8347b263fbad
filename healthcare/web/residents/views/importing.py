from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from healthcare.accounts.models import Role
from healthcare.web.access import StaffRequest, page
from healthcare.web.residents.forms.importing import PreviewForm, UploadForm
from healthcare.web.submitting import posted
from healthcare.workflows.importing import services
from healthcare.workflows.importing.columns import Meaning
from healthcare.workflows.importing.plan import Answers
from healthcare.workflows.importing.table import Table, read


@page(Role.ADMINISTRATOR)
def upload(request: StaffRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        try:
            table = read(form.cleaned_data["file"], form.cleaned_data["encoding"])
            return _preview(request, table, Answers(table.likely_meanings(), form.cleaned_data["order"]))
        except ValidationError as error:
            form.add_error("file", error)
    return render(request, "residents/import.html", {"form": form})


@require_POST
@page(Role.ADMINISTRATOR)
def confirm(request: StaffRequest) -> HttpResponse:
    if not (form := PreviewForm.sent(request.POST)):
        messages.warning(request, _("The preview was damaged. Choose the file again."))
        return redirect("import")
    if "again" in request.POST:
        return _preview(request, form.sheet, form.answers())
    if not form.was_previewed():
        messages.warning(request, _("Nothing is saved yet. You changed an answer, so check the rows again."))
        return _preview(request, form.sheet, form.answers())
    plan = services.carry_out(form.sheet, form.answers(), by=request.user)
    if not plan.is_sound:  # The home has changed since the preview.
        return _preview(request, form.sheet, form.answers())
    done = ngettext(
        "%(count)d resident is admitted. Nothing is captured until their consent is recorded.",
        "%(count)d residents are admitted. Nothing is captured until their consents are recorded.",
        len(plan.new),
    )
    messages.success(request, done % {"count": len(plan.new)})
    return redirect("residents")


def _preview(request: StaffRequest, table: Table, answers: Answers) -> HttpResponse:
    columns = zip(table.headings, answers.meanings, strict=True)
    context = {
        "form": PreviewForm.showing(table, answers),
        "plan": services.preview(table, answers, by=request.user),
        "ignored": [heading for heading, meaning in columns if heading and meaning == Meaning.IGNORED],
    }
    return render(request, "residents/import_preview.html", context)

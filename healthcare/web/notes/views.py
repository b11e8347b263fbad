from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from healthcare.accounts.models import CARE_ROLES, Role
from healthcare.accounts.queries import roles_in
from healthcare.audit import services as audit
from healthcare.audit.models import Action
from healthcare.timeline import notes
from healthcare.timeline.models import NoteKind
from healthcare.web.access import StaffRequest, page
from healthcare.web.lookups import latest_stay
from healthcare.web.notes.forms import CorrectionForm, NoteForm, PutBackForm
from healthcare.web.submitting import onward, posted, saving

NOTES_A_PAGE = 20


@page(*CARE_ROLES)
def add(request: StaffRequest, resident_id: int) -> HttpResponse:
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    form = NoteForm(posted(request))
    if form.is_valid():
        with saving(form):
            note = notes.add_note(resident_id, by=request.user, **form.cleaned_data)
            may_score = note.kind == NoteKind.PAIN and not stay.ends_at
            context = {"note": note, "room": stay.where, "may_score": may_score, "next": request.GET.get("next")}
            messages.success(request, render_to_string("notes/saved.html", context))
            return onward(request, "resident", resident_id)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    earlier = Paginator(notes.latest_notes(resident_id), NOTES_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "notes/add.html", {"form": form, "stay": stay, "notes": earlier})


@page(*CARE_ROLES)
def one(request: StaffRequest, resident_id: int, note_id: int) -> HttpResponse:
    """A note bears its writer's name, so nobody else may reword it. A clinician may remove it."""
    stay = latest_stay(request, resident_id, *CARE_ROLES)
    note = get_object_or_404(notes.latest_notes(resident_id), pk=note_id)
    is_own = note.by == request.user
    may_remove = is_own or Role.CLINICIAN in roles_in(request.user, stay.room.unit)
    if "remove" in request.POST:
        if not may_remove:
            raise PermissionDenied
        undo = PutBackForm.of(note, user=request.user)
        notes.remove_note(note, by=request.user)
        return render(request, "notes/removed.html", {"form": undo, "stay": stay, "note": note})
    form = CorrectionForm(posted(request) if is_own else None, note)
    if form.is_valid():
        with saving(form):
            notes.correct_note(note, by=request.user, **form.cleaned_data)
            messages.success(request, _("The note is corrected."))
            return onward(request, "resident", resident_id)
    audit.record_view(request.user, Action.VIEWED_CARE, resident_id)
    context = {"form": form, "stay": stay, "note": note, "is_own": is_own, "may_remove": may_remove}
    return render(request, "notes/note.html", context)


@require_POST
@page(*CARE_ROLES)
def put_back(request: StaffRequest, resident_id: int) -> HttpResponse:
    latest_stay(request, resident_id, *CARE_ROLES)
    form = PutBackForm(request.POST, user=request.user, resident_id=resident_id)
    if form.is_valid():
        notes.put_back_note(form.cleaned_data["note"], by=request.user)
        messages.success(request, _("The note is back."))
    else:
        messages.warning(request, str(form.errors["note"][0]))
    return onward(request, "resident", resident_id)

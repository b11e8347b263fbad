from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from healthcare.care.models import FOUND, Help, PainPolicy, Result
from healthcare.care.scales import HIGHEST, PAINAD, PAINAD_ITEMS, SELF_REPORT, Scale, ScaleKind, Score
from healthcare.web.notes.forms import LinesField

PAINAD_PROMPTS = {
    "breathing": (_("Breathing"), _("Easy"), _("Strained or fast at times"), _("Noisy, or stays fast")),
    "voice": (_("Sounds and words"), _("No upset sounds"), _("Some moans or grumbles"), _("Cries, or keeps calling")),
    "face": (_("Face"), _("At ease, or blank"), _("Unhappy or afraid"), _("A grimace")),
    "body": (
        pgettext_lazy("a person's", "Body"),
        _("Loose"),
        _("Tight or restless"),
        _("Stiff, curled up or resisting"),
    ),
    "consoling": (_("Soothing"), _("Needs none"), _("Words or touch help"), _("Nothing helps")),
}
"""Reminders in Mien's own words, and not the scale's text: a heading, and then what 0, 1 and 2 look like."""
MOST_OF_ANOTHER_SCALE = 200


def done_field(label: Any) -> forms.TypedMultipleChoiceField:
    return forms.TypedMultipleChoiceField(
        label=label,
        choices=[(each.value, each.label) for each in Help if each != Help.OTHER],
        coerce=Help,
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )


def _points(label: Any, choices: list[tuple[int, Any]]) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=False, widget=forms.RadioSelect
    )


def _words(label: Any, rows: int, **options: Any) -> LinesField:
    return LinesField(label=label, max_length=500, required=False, widget=forms.Textarea({"rows": rows}), **options)


class ScoreForm(forms.Form):
    """Only the chosen scale's answers count. No score is ever filled in beforehand."""

    scale = forms.ChoiceField(label=_("Which scale?"), widget=forms.RadioSelect, required=False)
    self_report = _points(
        _("Ask them: how bad is the pain, from 0 (none) to 10 (the worst)?"), [(n, n) for n in range(HIGHEST + 1)]
    )
    done = done_field(_("What did you do?"))
    text = _words(_("A few words (optional)"), 2)

    def __init__(self, data: Any, policy: PainPolicy, last_used: str | None) -> None:
        self._scales = {scale.kind: scale for scale in policy.thresholds}
        super().__init__(data, initial={"scale": last_used if last_used in self._scales else PAINAD.kind})
        choices = [*((kind, scale.title) for kind, scale in self._scales.items()), ("none", _("No score"))]
        self.fields["scale"].choices = choices  # type: ignore[attr-defined]
        for item, (heading, *looks) in PAINAD_PROMPTS.items():
            self.fields[item] = _points(heading, list(enumerate(looks)))
        if scale := self._scales.get(ScaleKind.OTHER):
            label = _("Total on %(scale)s, from 0 to %(highest)d") % {"scale": scale.name, "highest": scale.highest}
            self.fields["total"] = forms.IntegerField(label=label, min_value=0, max_value=scale.highest, required=False)

    @property
    def painad(self) -> list[forms.BoundField]:
        return [self[item] for item in PAINAD_ITEMS]

    @property
    def answers(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in ("score", "done", "text")}

    def clean(self) -> None:
        scale = self._scales.get(self.cleaned_data.get("scale", ""))
        self.cleaned_data["score"] = scale and self._score_on(scale)

    def _score_on(self, scale: Scale) -> Score | None:
        if scale != PAINAD:
            total = self.cleaned_data.get("self_report" if scale == SELF_REPORT else "total")
            return None if total is None else Score(scale, total)
        missing = [item for item in PAINAD_ITEMS if self.cleaned_data.get(item) is None]
        if 0 < len(missing) < len(PAINAD_ITEMS):
            raise ValidationError({item: _("Score this too. A total needs all five.") for item in missing})
        return None if missing else Score.of_painad(*(self.cleaned_data[item] for item in PAINAD_ITEMS))


class RecheckForm(ScoreForm):
    result = forms.TypedChoiceField(
        label=_("How are they now?"),
        choices=[(each.value, each.label) for each in FOUND],
        coerce=Result,
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose how they are.")},
    )
    done = done_field(_("Did you do anything more?"))


class ComfortsForm(forms.Form):
    text = _words(
        _("What comforts them?"),
        5,
        help_text=_("A few lines for a colleague who does not know them. Alerts show them."),
    )


def _threshold(label: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=HIGHEST)


class PolicyForm(forms.ModelForm):  # type: ignore[type-arg]
    recheck_after_minutes = forms.IntegerField(label=_("Minutes until a recheck"), min_value=10, max_value=480)
    painad_threshold = _threshold(_("PAINAD: recheck from a score of"))
    self_report_threshold = _threshold(_("Their own rating: recheck from a score of"))
    other_name = forms.CharField(
        label=_("Another scale: its name (optional)"),
        help_text=_("Staff score it on paper, and enter the total. A higher total must mean more pain."),
        max_length=40,
        required=False,
    )
    other_highest = forms.IntegerField(
        label=_("Its highest total"), min_value=1, max_value=MOST_OF_ANOTHER_SCALE, required=False
    )
    other_threshold = forms.IntegerField(
        label=_("Recheck from a total of"), min_value=1, max_value=MOST_OF_ANOTHER_SCALE, required=False
    )

    class Meta:
        model = PainPolicy
        fields = (
            "recheck_after_minutes",
            "painad_threshold",
            "self_report_threshold",
            "other_name",
            "other_highest",
            "other_threshold",
        )

    def clean(self) -> None:
        other = {name: self.cleaned_data.get(name) for name in self.fields if name.startswith("other_")}
        if self.errors or not any(other.values()):
            return
        if empty := [name for name, answer in other.items() if not answer]:
            raise ValidationError(dict.fromkeys(empty, _("Another scale needs a name and both numbers.")))
        if self.cleaned_data["other_threshold"] > self.cleaned_data["other_highest"]:
            raise ValidationError({"other_threshold": _("That is above the highest total.")})

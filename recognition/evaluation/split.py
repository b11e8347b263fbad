from enum import StrEnum


class Split(StrEnum):
    """How clips are dealt to folds."""

    PERSON = "person"
    CLIP = "clip"

    @property
    def meaning(self) -> str:
        if self is Split.PERSON:
            return "nobody is in both training and testing"
        return "a person can be in both training and testing"

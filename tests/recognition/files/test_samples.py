import pytest

from recognition.errors import InputError
from recognition.files.samples import Sample, list_samples


def manifest(folder, text):
    (folder / "samples.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / "samples.csv"


def test_a_folder_is_read_as_person_expression_clip(tmp_path):
    litter = ("notes.txt", "Ann/Happiness/.DS_Store", "Ann/Happiness/camera.json", "__MACOSX/Ann/x", ".git/refs/x")
    for name in ("Ann/Happiness/1.png", "Bo/sad/take/0.png", "Bo/sad/take/1.png", *litter):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert list_samples(tmp_path) == [
        Sample(tmp_path / "Ann/Happiness/1.png", "ann", "happy"),
        Sample(tmp_path / "Bo/sad/take", "bo", "sad"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "path,person,expression\nclips/1,Zoë,sad\n",
        "\ufeffPath;Person;Expression\r\nclips\\1;ZOË;Sadness\r\n;;\r\n",
        'Study 4, spring\n\nexpression\tnote\t person \tpath\t\nsad\t"two\nlines"\t Zoë \tclips/1\t\n\n',
        '"path", "person", "expression"\r"clips/1", "Zoe\u0308", "sad"',
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, text):
    assert list_samples(manifest(tmp_path, text)) == [Sample(tmp_path / "clips/1", "zoë", "sad")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,who,label\na,b,c\n", "no header row with the columns path, person, expression"),
        ("path,person,expression\n", "no samples"),
        ("path,person,expression\na,ann,sad\nb,,sad\n", "line 3: there is no person"),
        ("path,person,expression\na,Lee, Ann,sad\n", "line 2 has too many cells"),
        ("path,person,expression\na,ann,sad\n./a,bo,sad\n", "line 3: ./a is on line 2 too"),
        ("path,person,expression\na,Zoë,sad\n".encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        list_samples(manifest(tmp_path, text))


def test_a_missing_source_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: No such file"):
        list_samples(tmp_path / "nowhere")


def test_a_recording_outside_any_expressions_folder_is_named(tmp_path):
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann" / "happy.MP4").touch()
    with pytest.raises(InputError, match=r"happy\.MP4 is in no expression's folder"):
        list_samples(tmp_path)

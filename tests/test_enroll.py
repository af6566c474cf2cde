"""Enrolment and evaluation, on real faces."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from xml.etree import ElementTree

import pytest


@pytest.fixture
def enroll(eigentrack):
    return lambda *arguments, **options: eigentrack("enroll", "-g", "g.db", *arguments, **options)


@pytest.fixture
def people(eigentrack):
    def listed():
        lines = eigentrack("people", "-g", "g.db", "--json").stdout.splitlines()
        return {person["name"]: person["crops"] for person in map(json.loads, lines)}

    return listed


@pytest.fixture(scope="module")
def faces(ffmpeg, media, tmp_path_factory):
    """Three people, each in the middle of a square."""
    folder = tmp_path_factory.mktemp("faces")
    for name, source, crop in (
        ("hopper", media.hopper, "400:400:65:20"),
        ("collins", media.astronaut, "240:240:105:0"),
        ("driver", media.carphone, "144:144:16:0"),
    ):
        ffmpeg("-i", source, "-vf", f"crop={crop},scale=200:200,setsar=1", "-frames:v", 1,
               folder / f"{name}.png")  # fmt: skip
    return folder


@pytest.fixture
def group(ffmpeg, faces):
    """Makes a photo of people side by side, brightened so that it holds no exact copy."""

    def make(path, *names):
        inputs = [word for name in names for word in ("-i", faces / f"{name}.png")]
        ffmpeg(*inputs, "-filter_complex", f"hstack={len(names)},eq=gamma=1.2", path)
        return path

    return make


@pytest.fixture
def named(eigentrack, faces):
    """Which of the three the gallery names."""

    def names():
        lines = eigentrack("track", "-g", "g.db", faces).stdout.splitlines()
        frames = map(json.loads, lines)
        return {Path(f["source"]).stem for f in frames if any(x["name"] for x in f["faces"])}

    return names


def place(source, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, path)


def test_a_folder_as_people_keep_it(enroll, people, media, faces, engine):
    place(media.hopper, "in/Zoe\u0308 /IMG_1.JPG")
    place(faces / "hopper.png", "in/Zoë/2019/old.png")
    place(media.astronaut, "in/E. Collins.png")
    place(media.rocket, "in/Zoë/rocket.jpg")
    place(faces / "driver.png", "in/unknown-3/1.png")
    for litter in (".DS_Store", "Thumbs.db", "._E. Collins.png", "Zoë/._IMG_1.JPG", "notes.txt"):
        Path("in", litter).write_text("litter")
    messages = enroll("--engine", engine, "in/").stderr
    assert people() == {"Zoë": 2, "E. Collins": 1}
    assert "rocket.jpg: skipped: no face" in messages
    assert "unknown-3: skipped" in messages


def test_a_file_enrolled_twice_adds_nothing(enroll, people, media):
    enroll("--name", "A", media.carphone)
    assert people()["A"] > 1
    before = Path("g.db").read_bytes()
    place(media.carphone, "moved.mp4")
    assert "nothing new" in enroll("--name", "A", "moved.mp4").stderr
    assert Path("g.db").read_bytes() == before


def test_standard_input(enroll, people, media):
    for _ in range(2):
        enroll("--name", "A", "-", input=media.hopper.read_bytes(), text=False)
    assert people() == {"A": 1}


def test_the_gallery_is_the_same_for_any_number_of_threads(eigentrack, media, faces, group):
    shutil.copytree(faces, "in")
    place(media.carphone, "in/driver/clip.mp4")
    group("in/driver/two.png", "hopper", "driver")
    dumps = []
    for threads in (1, 2, 7):
        eigentrack("enroll", "-g", f"{threads}.db", "--threads", threads, "in")
        with closing(sqlite3.connect(f"{threads}.db")) as database:
            dumps.append([line for line in database.iterdump() if '"gallery"' not in line])
    assert dumps[0] == dumps[1] == dumps[2]


def test_among_equals_the_user_picks(enroll, group, named):
    photo = group("three.png", "collins", "driver", "hopper")
    messages = enroll("--name", "A", photo, status=1).stderr
    assert "three.png: skipped: none of its 3 faces" in messages
    assert "face 3 is 8" in messages
    assert "--face" in messages
    assert "no face 4" in enroll("--name", "A", "--face", 4, photo, status=1).stderr
    assert not Path("g.db").exists()
    enroll("--name", "A", "--face", 3, photo)
    assert named() == {"hopper"}


@pytest.fixture
def foreground(ffmpeg, faces):
    """Hopper, large and central, and Collins small at the side."""
    layout = "[0]scale=400:400,pad=640:400:120[big];[big][1]overlay=-30:0"
    ffmpeg("-i", faces / "hopper.png", "-i", faces / "collins.png", "-lavfi", layout, "front.png")
    return "front.png"


def test_the_clear_subject_is_taken(enroll, foreground, named):
    enroll("--name", "A", foreground)
    assert named() == {"hopper"}


@pytest.mark.parametrize("together", [True, False])
def test_agreement_goes_before_prominence(enroll, people, faces, foreground, named, together):
    if not together:
        enroll("--name", "A", faces / "collins.png")
    enroll("--name", "A", foreground, faces / "collins.png")
    assert people() == {"A": 2}
    assert named() == {"collins"}


def test_a_group_without_the_person_is_skipped(enroll, faces, group, named):
    photo = group("two.png", "collins", "hopper")
    assert "two.png: skipped" in enroll("--name", "A", faces / "driver.png", photo).stderr
    assert named() == {"driver"}


def test_a_misfiled_portrait_is_skipped_unless_picked(enroll, people, media, faces, foreground):
    messages = enroll("--name", "A", media.astronaut, media.hopper, faces / "hopper.png").stderr
    assert "astronaut.png: skipped: its one face does not look like" in messages
    enroll("--name", "A", faces / "driver.png")
    enroll("--name", "B", faces / "driver.png", foreground)
    assert people() == {"A": 2, "B": 1}
    enroll("--name", "A", "--face", 1, faces / "driver.png")
    assert people()["A"] == 3


def test_a_lone_face_at_the_edge_must_agree(enroll, people, ffmpeg, faces, engine):
    for name in ("collins", "hopper"):
        ffmpeg("-i", faces / f"{name}.png", "-vf", "pad=800:200", f"{name}.png")
    enroll("--engine", engine, "--name", "Alone", "collins.png")
    messages = enroll("--name", "A", "collins.png", "hopper.png", faces / "hopper.png").stderr
    assert "collins.png: skipped" in messages
    assert "A: saved from 2 of 3" in messages
    assert set(people()) == {"A", "Alone"}


def test_whoever_alone_recurs_is_the_person(enroll, people, group, named):
    first = group("1.png", "collins", "hopper")
    enroll("--name", "A", first, group("2.png", "hopper", "collins"), status=1)
    enroll("--name", "A", first, group("3.png", "hopper", "driver"))
    assert people() == {"A": 2}
    assert named() == {"hopper"}


def test_all_the_subjects_tracks_in_a_clip_count(enroll, people, ffmpeg, faces, named):
    """Neither of Hopper's shots is long enough alone to make her the subject."""
    shots = (("hopper", 2, "null"), ("collins", 1, "null"), ("hopper", 2, "hflip"))
    inputs = [w for n, t, _ in shots for w in ("-loop", 1, "-t", t, "-i", faces / f"{n}.png")]
    graph = "".join(f"[{i}]{shot[2]}[s{i}];" for i, shot in enumerate(shots))
    ffmpeg(*inputs, "-lavfi", graph + "[s0][s1][s2]concat=3", "-pix_fmt", "yuv420p", "cuts.mp4")
    enroll("--name", "A", "cuts.mp4")
    assert people()["A"] >= 2
    assert named() == {"hopper"}


def test_saved_faces_enrol_once_renamed(eigentrack, enroll, media, named):
    eigentrack("track", "--save-faces", "seen", media.carphone)
    assert "unknown-1: skipped" in enroll("seen", status=1).stderr
    Path("seen/unknown-1").rename("seen/Driver")
    enroll("seen")
    assert named() == {"driver"}


def test_a_bad_file_does_not_stop_the_rest(enroll, people, media):
    Path("empty.jpg").touch()
    messages = enroll("--name", "A", "missing.jpg", "empty.jpg", media.hopper, status=1).stderr
    assert "missing.jpg" in messages
    assert "empty.jpg" in messages
    assert people() == {"A": 1}


def test_a_gallery_keeps_its_engine(enroll, people, media):
    enroll("--engine", "classic", "--name", "A", media.hopper)
    enroll("--name", "B", media.astronaut, env={"EIGENTRACK_MODELS": "nowhere"})
    refused = enroll("--engine", "neural", "--name", "C", media.hopper, status=2)
    assert "classic" in refused.stderr
    assert set(people()) == {"A", "B"}


def test_nothing_is_created_without_someone_to_save(enroll, media):
    enroll("--name", "A", media.hopper, env={"EIGENTRACK_MODELS": "nowhere"}, status=1)
    enroll("--name", "A", media.rocket, status=1)
    enroll("--name", "unknown-1", media.hopper, status=2)
    enroll(media.hopper, status=2)
    assert not list(Path().iterdir())


def test_eval_counts_each_kind_of_file(eigentrack, enroll, media, faces, foreground):
    enroll("--name", "Hopper", media.hopper)
    enroll("--name", "Collins", media.astronaut)
    place(media.hopper, "set/Hopper/enrolled.jpg")
    place(foreground, "set/Hopper/named.png")
    place(media.rocket, "set/Hopper/faceless.jpg")
    place(faces / "collins.png", "set/Hopper/misnamed.png")
    place(media.carphone, "set/unknown-1/stranger.mp4")
    place(faces / "hopper.png", "set/Twin.png")

    done = eigentrack("eval", "-g", "g.db", "--json", "--false-names", "0.3%", "set")
    report = json.loads(done.stdout)
    assert report["files"] == {
        "known": 3,
        "named": 1,
        "misnamed": 1,
        "strangers": 2,
        "strangers_named": 1,
        "faceless": 1,
    }
    assert (report["false_names"], report["wrong"], report["strangers_named"]) == (0.003, 0.4, 0.5)
    rates = [point["false_names"] for point in report["curve"]]
    assert rates == sorted(set(rates))
    assert "left out 1 file" in done.stderr
    assert "the stranger Twin is taken for Hopper" in done.stderr

    table = eigentrack("eval", "-g", "g.db", "--plot", "p.svg", "set").stdout
    (chosen,) = (line.split() for line in table.splitlines() if line.startswith(">"))
    assert chosen == [">", "0.5%", "1", "33.33%", "2", "40.00%", "1", "50.00%"]
    assert "Named against wrong" in "".join(ElementTree.parse("p.svg").getroot().itertext())
    assert "p.svg" in eigentrack("eval", "-g", "g.db", "--plot", "p.svg", "set", status=1).stderr

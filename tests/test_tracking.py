"""Names stay on the right face: across cuts, dissolves, covers and crossings."""

import csv
import json
from pathlib import Path
from types import SimpleNamespace

import pytest

# Input 0 is Grace and input 1 a stranger. These put both faces at one place and size.
GRACE = "[0]crop=400:400:65:10,scale=200:200,setsar=1,format=yuv420p"
STRANGER = "[1]crop=230:230:110:5,scale=200:200,setsar=1,format=yuv420p"


@pytest.fixture(scope="session")
def galleries(tmp_path_factory, eigentrack, media):
    folder = tmp_path_factory.mktemp("galleries")
    for engine in ("neural", "classic"):
        eigentrack(
            "enroll", "-g", folder / engine, "--engine", engine, "--name", "Grace", media.hopper
        )
    return folder


@pytest.fixture
def shoot(ffmpeg, media):
    def shoot(graph, seconds):
        used = [media.hopper, media.astronaut] if "[1]" in graph else [media.hopper]
        stills = [word for photo in used for word in ("-loop", 1, "-i", photo)]
        encoding = ("-preset", "veryfast", "-sc_threshold", 0, "-pix_fmt", "yuv420p")
        ffmpeg(*stills, "-filter_complex", graph, "-t", seconds, "-r", 25, *encoding, "film.mp4")
        return "film.mp4"

    return shoot


@pytest.fixture
def track(eigentrack, galleries):
    def track(*inputs, engine="neural"):
        eigentrack("track", "-g", galleries / engine, "-f", "-o", "faces.csv", *inputs)
        with Path("faces.csv").open(newline="") as text:
            return [
                SimpleNamespace(**row | {"frame": int(row["frame"]), "x": float(row["x"])})
                for row in csv.DictReader(text)
            ]

    return track


def frames_of(rows, person):
    return [row.frame for row in rows if row.person == person]


def test_a_name_stops_exactly_at_a_cut(shoot, track, engine):
    graph = (
        f"{GRACE},trim=end_frame=27,split[a][c];{STRANGER},trim=end_frame=22,split[b][d];"
        "[a][b][c][d]concat=4"
    )
    rows = track(shoot(graph, 98 / 25), engine=engine)
    assert frames_of(rows, "Grace") == [*range(27), *range(49, 76)]
    assert frames_of(rows, "unknown-1") == [*range(27, 49), *range(76, 98)]
    assert len({row.track for row in rows}) == 4


def test_a_name_stops_where_only_the_face_changes(shoot, track):
    graph = (
        f"{GRACE},scale=100:100,pad=640:360:300:100:gray[a];{STRANGER},scale=100:100[b];"
        "[a][b]overlay=300:100:enable='gte(n,50)'"
    )
    rows = track(shoot(graph, 4))
    assert set(range(46)) <= set(frames_of(rows, "Grace")) <= set(range(50))
    assert set(range(54, 100)) <= set(frames_of(rows, "unknown-1"))


@pytest.mark.parametrize("shift", [0, 120])
def test_a_name_stops_at_a_cut_in_one_tile_of_a_call(shoot, track, shift):
    tile = "scale=120:120,hue=s=0,eq=contrast=0.6,pad=320:180"
    graph = (
        f"{GRACE},{tile}:40:30:0x606060[a];{STRANGER},{tile}:{40 + shift}:30:0x808080[b];"
        "[a][b]overlay=enable='not(between(n,51,100))',pad=1280:720:320:360"
    )
    rows = track(shoot(graph, 6))
    assert set(range(54, 98)) <= set(frames_of(rows, "Grace")) <= set(range(51, 101))


def test_faint_faces_on_either_side_of_a_cover_are_not_one_track(shoot, eigentrack):
    """With no gallery yet: a later export would give all of that track one name."""
    small = "scale=40:40:flags=area"
    graph = (
        f"{GRACE},{small},pad=320:180:150:50:gray[a];{STRANGER},{small}[b];"
        "[a][b]overlay=150:50:enable='gte(n,50)',"
        "drawbox=150:50:40:40:gray:t=fill:enable='between(n,42,49)'"
    )
    lines = eigentrack("track", shoot(graph, 4)).stdout.splitlines()
    (before,), (after,) = (json.loads(lines[frame])["faces"] for frame in (20, 80))
    assert before["track"] != after["track"]


@pytest.mark.parametrize("seconds", [0.4, 1.5])
def test_a_name_does_not_cross_a_dissolve(shoot, track, seconds):
    graph = f"{GRACE}[a];{STRANGER}[b];[a][b]xfade=duration={seconds}:offset=2"
    named = frames_of(track(shoot(graph, 6)), "Grace")
    assert set(range(50)) <= set(named) <= set(range(50 + round(25 * seconds * 0.7)))


@pytest.mark.parametrize("transition", ["fade", "fadeblack", "wipeleft"])
@pytest.mark.parametrize("order", ["[a][b]", "[b][a]"])
def test_a_name_does_not_cross_a_transition_in_one_tile(shoot, track, transition, order):
    tile = "scale=140:140,fps=25"
    graph = (
        f"{GRACE},{tile}[a];{STRANGER},{tile}[b];"
        f"{order}xfade={transition}:0.8:1,pad=1280:720:320:360:gray"
    )
    named = set(frames_of(track(shoot(graph, 2.8)), "Grace"))
    least, most = (range(20), range(46)) if order == "[a][b]" else (range(55, 70), range(25, 70))
    assert set(least) <= named <= set(most)


def test_a_name_does_not_pass_to_someone_who_stops_in_front(shoot, track):
    graph = f"{GRACE},pad=640:200:220:0:gray[a];{STRANGER}[b];[a][b]overlay='max(220,640-280*t)'"
    rows = track(shoot(graph, 4))
    assert set(range(20)) <= set(frames_of(rows, "Grace")) <= set(range(38))
    assert {row.person for row in rows if row.frame > 40} == {"unknown-1"}


def test_a_track_outlasts_a_cover(shoot, track):
    cover = "drawbox=255:30:130:150:color=brown:t=fill:enable='between(t,3,4)'"
    rows = track(shoot(f"{GRACE},pad=1280:720:220:0:gray,{cover}", 6))
    assert frames_of(rows, "Grace") == list(range(150))
    assert {row.track for row in rows} == {"1"}


def test_a_face_that_is_gone_leaves_no_box(shoot, track):
    cover = "drawbox=220:0:200:200:color=gray:t=fill:enable='gte(t,3)'"
    rows = track(shoot(f"{GRACE},pad=1280:720:220:0:gray,{cover}", 9))
    assert 73 <= max(row.frame for row in rows) <= 78


def test_a_long_hold_that_finds_no_face_again_is_taken_back(shoot, track):
    graph = (
        f"{GRACE},split[a][b];[b]scale=10:10:flags=area,scale=200:200:flags=neighbor[blocks];"
        "[a][blocks]overlay=enable='gte(n,100)',pad=640:360:200:80:gray"
    )
    rows = track(shoot(graph, 13))
    assert set(range(95)) <= set(frames_of(rows, "Grace")) <= set(range(104))


def test_a_fast_face_is_followed_back_to_where_it_came_in(shoot, track):
    graph = f"color=gray:640x360[stage];{GRACE},scale=90:90[a];[stage][a]overlay='200*t-150':100"
    rows = track(shoot(graph, 3))
    assert set(range(17, 75)) <= set(frames_of(rows, "Grace"))
    offsets = [row.x - 8 * row.frame for row in rows if row.frame >= 20]
    assert max(offsets) - min(offsets) < 10


def test_a_distant_face_is_named(shoot, track):
    rows = track(shoot(f"{GRACE},scale=46:46:flags=area,pad=640:360:300:100:gray", 1))
    assert frames_of(rows, "Grace") == list(range(25))
    assert float(rows[0].w) < 24


def test_a_large_face_in_a_large_picture_is_one_track(shoot, track):
    for y in (40, 120, 200):
        rows = track(shoot(f"{GRACE},scale=520:520,pad=1920:1080:820:{y}:gray", 0.2))
        assert [row.person for row in rows] == ["Grace"] * 5


def test_two_faces_in_one_frame_are_never_one_person(shoot, track, eigentrack, galleries):
    film = shoot(f"{GRACE},split[a][b];{STRANGER},split[c][d];[a][b][c][d]hstack=4", 0.4)
    people = ["Grace", "unknown-1", "unknown-2", "unknown-3"]
    assert sorted(row.person for row in track(film) if row.frame == 5) == people
    line = eigentrack("track", "-g", galleries / "neural", film).stdout.splitlines()[5]
    assert sorted(face["person"] for face in json.loads(line)["faces"]) == people


def test_a_face_under_two_names_gets_neither(eigentrack, media):
    for name in ("One", "Other"):
        eigentrack("enroll", "-g", "twins.db", "--name", name, media.hopper)
    (face,) = json.loads(eigentrack("track", "-g", "twins.db", media.hopper).stdout)["faces"]
    assert face["name"] is None


def test_footage_without_faces_has_no_tracks(ffmpeg, track, media, engine):
    ffmpeg("-f", "lavfi", "-i", "mandelbrot=480x270,noise=alls=20:allf=t", "-t", 2, "fractal.avi")
    assert track("fractal.avi", media.rocket, engine=engine) == []


def test_the_output_is_the_same_for_any_number_of_threads(eigentrack, duo, media):
    for inputs in ([media.bikes], [duo.film, media.carphone, media.astronaut]):
        outputs = {
            eigentrack("track", "-g", duo.gallery, "-j", threads, *inputs).stdout
            for threads in (1, 2, 5)
        }
        assert len(outputs) == 1


def test_the_sample_program_names_pushed_frames(program, ffmpeg, duo):
    raw = ffmpeg("-i", duo.film, "-pix_fmt", "gray", "-f", "rawvideo", "-", text=False).stdout
    done = program("samples/frames")(duo.gallery, 480, 270, 25, input=raw, text=False)
    people = [line.split("\t")[1] for line in done.stdout.decode().splitlines()]
    assert sorted(people) == ["Grace"] * 50 + ["unknown-1"] * 50


def test_bench_accounts_for_every_frame_and_stage(eigentrack, duo):
    report = json.loads(eigentrack("bench", "--json", "-g", duo.gallery, duo.film).stdout)
    assert (report["frames"], report["width"], report["seconds"]) == (50, 480, 2)
    assert sum(stage["share"] for stage in report["stages"].values()) == pytest.approx(1, 1e-4)
    assert 2 <= report["stages"]["describe"]["calls"] <= 6
    assert "decoding alone" in eigentrack("bench", duo.film).stdout
    assert "nowhere.mp4" in eigentrack("bench", "nowhere.mp4", status=1).stderr

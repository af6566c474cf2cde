"""`eigentrack redact`: what is hidden, and what is kept."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

GRACE, STRANGER = np.s_[65:130, 90:135], np.s_[90:165, 335:390]  # inside their faces throughout


def luma(ffmpeg, path, size=(480, 270)):
    raw = ffmpeg("-i", path, "-f", "rawvideo", "-pix_fmt", "gray", "-", text=False).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, *size[::-1]).astype(float)


def detail_kept(before, after, region):
    """For each frame, how much of the region's fine detail is still there, from 0 to 1."""
    old, new = (np.diff(np.diff(frames[:, *region], axis=1), axis=2) for frames in (before, after))
    return (old * new).sum(axis=(1, 2)) / (old * old).sum(axis=(1, 2))


@pytest.mark.parametrize(
    ("options", "shown"),
    [
        ("", []),
        ("--cover mosaic", []),
        ("--cover box", []),
        ("--keep Grace", [GRACE]),
        ("--only Grace", [STRANGER]),
    ],
)
def test_who_is_hidden_in_every_frame(eigentrack, ffmpeg, duo, options, shown):
    eigentrack("redact", "-g", duo.gallery, *options.split(), "-o", "a.y4m", duo.film)
    before, after = luma(ffmpeg, duo.film), luma(ffmpeg, "a.y4m")
    for region in (GRACE, STRANGER):
        assert detail_kept(before, after, region) == pytest.approx(int(region in shown), abs=0.1)


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        ("-g GALLERY --only Garce", 1, "Garce"),
        ("--only Grace", 2, "gallery"),
        ("-g GALLERY --keep Grace --only Grace", 2, "exclude"),
        ("-g GALLERY --only unknown-1", 2, "unknown-1"),
    ],
)
def test_a_name_that_means_nobody_is_refused(eigentrack, duo, options, status, cause):
    words = [duo.gallery if word == "GALLERY" else word for word in options.split()]
    assert cause in eigentrack("redact", *words, "-o", "a.mp4", duo.film, status=status).stderr
    assert not Path("a.mp4").exists()


@pytest.mark.parametrize(("chosen", "hidden"), [("Twin", "1"), ("Grace", "0")])
def test_only_weighs_a_face_against_the_chosen_alone(eigentrack, duo, media, chosen, hidden):
    shutil.copy(duo.gallery, "g.db")
    for name in ("Twin", "Other twin"):
        eigentrack("enroll", "-g", "g.db", "--name", name, media.astronaut)
    done = eigentrack("redact", "-g", "g.db", "--only", chosen, "-ocsv:-", media.astronaut)
    row = max(csv.DictReader(done.stdout.splitlines()), key=lambda row: row["confidence"])
    assert (row["name"], row["unsure"]) == ("", hidden)


def test_only_hides_a_face_too_small_to_rule_out(eigentrack, duo, media):
    picture = Image.new("RGB", (320, 240), "gray")
    picture.paste(Image.open(media.astronaut).resize((72, 72)), (100, 100))
    picture.save("far.png")
    only = ["-g", duo.gallery, "--only", "Grace", "--cover=box", "far.png"]
    eigentrack("redact", *only, "-oa.png", "-oa.csv")
    eigentrack("redact", *only, "-ob.png", "--from", "a.csv")
    for name in ("a.png", "b.png"):
        assert max(Image.open(name).getpixel((131, 117))) < 5


def test_a_small_face_that_comes_into_a_large_picture_is_hidden(eigentrack, ffmpeg, media):
    graph = "color=gray:1920x1080:10:3[stage];[0]scale=84:84[far];[stage][far]overlay=900:500"
    ffmpeg("-i", media.astronaut, "-filter_complex", graph + ":enable='gte(n,13)'", "far.mp4")
    done = eigentrack("redact", "-ocsv:-", "far.mp4")
    rows = [row for row in csv.DictReader(done.stdout.splitlines()) if float(row["w"]) < 20]
    assert {int(row["frame"]) for row in rows} >= set(range(13, 30))


def test_corrections_give_the_same_video(eigentrack, duo):
    keep = ["--keep", "Grace", "--cover", "box"]
    eigentrack("redact", "-g", duo.gallery, *keep, "-o", "a.y4m", "-o", "a.csv", duo.film)
    eigentrack("redact", "--from", "a.csv", *keep, "-o", "b.y4m", duo.film)
    first, second = (np.fromfile(name, np.uint8) for name in ("a.y4m", "b.y4m"))
    assert (first != second).mean() < 0.001  # the CSV rounds to a tenth of a pixel


@pytest.fixture
def noise(ffmpeg):
    """Three seconds of 160x120 in which every pixel differs from frame to frame."""
    frames = np.random.default_rng(1).integers(40, 220, (75, 120, 160), np.uint8)
    raw = ["-f", "rawvideo", "-pix_fmt", "gray", "-s", "160x120", "-i", "-"]
    ffmpeg(*raw, "-pix_fmt", "yuv420p", "noise.y4m", input=frames.tobytes(), text=False)
    return luma(ffmpeg, "noise.y4m", (160, 120))


def hidden_frames(eigentrack, ffmpeg, noise, rows, region, *options):
    text = "".join(f"{frame},1,A,{guessed},{x},40,20,20\n" for frame, guessed, x in rows)
    Path("a.csv").write_text("frame,track,name,unsure,x,y,w,h\n" + text)
    eigentrack("redact", "--from", "a.csv", *options, "-fo", "a.y4m", "noise.y4m")
    kept = detail_kept(noise, luma(ffmpeg, "a.y4m", (160, 120)), region)
    return list(np.flatnonzero(np.abs(kept) < 0.03))


def test_a_cover_comes_early_stays_late_and_bridges_gaps(eigentrack, ffmpeg, noise):
    rows = [(frame, 0, 60) for frame in (20, 21, 33)]
    assert hidden_frames(eigentrack, ffmpeg, noise, rows, np.s_[40:60, 60:80]) == [*range(14, 40)]


@pytest.mark.parametrize(("other", "last"), [("gte(N,22)", 21), ("eq(N,22)", 27)])
def test_a_cover_stops_at_a_cut_but_not_at_a_flash(eigentrack, ffmpeg, noise, other, last):
    Path("noise.y4m").rename("plain.y4m")
    shots = f"geq='(p(X,Y)/2+if({other},X,160-X))/2+30':128:128"
    ffmpeg("-i", "plain.y4m", "-vf", shots, "noise.y4m")
    film, rows = luma(ffmpeg, "noise.y4m", (160, 120)), [(frame, 0, 60) for frame in range(22)]
    assert hidden_frames(eigentrack, ffmpeg, film, rows, np.s_[40:60, 60:80])[-1] == last


def test_a_cover_runs_ahead_of_a_lost_face(eigentrack, ffmpeg, noise):
    rows = [(frame, 0, 4 * frame) for frame in range(20)]
    assert 25 in hidden_frames(eigentrack, ffmpeg, noise, rows, np.s_[40:60, 100:120])


def test_a_kept_face_is_hidden_where_it_is_guessed(eigentrack, ffmpeg, noise):
    rows = [(frame, int(frame == 30), 60) for frame in range(75)]
    hidden = hidden_frames(eigentrack, ffmpeg, noise, rows, np.s_[40:60, 60:80], "--keep", "A")
    assert hidden == [*range(24, 37)]


@pytest.mark.parametrize("cover", ["blur", "mosaic", "box"])
@pytest.mark.parametrize(
    "box", [(30, 20, 41, 47), (-20, -20, 41, 41), (90, 60, 30, 30), (50, 50, 2, 2)]
)
def test_only_averages_remain(eigentrack, cover, box):
    """Two pictures that differ in every pixel of a face, but not on average, come out alike."""
    x, y, w, h = box
    face = np.s_[max(y, 0) : y + h, max(x, 0) : x + w]
    Path("a.csv").write_text(f"frame,x,y,w,h\n0,{x},{y},{w},{h}\n")
    results = []
    for phase in (0, 1):
        picture = np.full((75, 101), 128, np.uint8)
        picture[face] = (88 + 80 * ((np.indices(picture.shape).sum(axis=0) + phase) % 2))[face]
        Image.fromarray(picture).save("in.png")
        eigentrack("redact", "--from", "a.csv", "--cover", cover, "-fo", "a.png", "in.png")
        results.append(np.asarray(Image.open("a.png"), int))
    assert np.abs(results[0] - results[1]).max() <= (2 if w > 2 or cover != "mosaic" else 40)


def test_sound_and_timing_stay_and_tags_go(eigentrack, ffmpeg, ffprobe, duo, media):
    streams = ["-map", "0", "-map", "0:a", "-map", "1", "-c", "copy"]
    streams += ["-disposition:v:1", "attached_pic"]
    place = ["-metadata", "location=+48.8583+002.2945/"]
    ffmpeg("-i", duo.film, "-i", media.hopper, *streams, *place, "in.mp4")
    eigentrack("redact", "-o", "a.mp4", "in.mp4")
    facts = json.loads(ffprobe("-show_format", "-show_streams", "-of", "json", "a.mp4").stdout)
    assert [stream["codec_name"] for stream in facts["streams"]] == ["h264", "aac", "aac"]
    assert "48.8" not in str(facts["format"]["tags"])
    times = ["-select_streams", "v:0", "-show_entries", "packet=pts_time", "-of", "csv"]
    assert sorted(ffprobe(*times, "a.mp4").stdout.split()) == sorted(
        ffprobe(*times, duo.film).stdout.split()
    )


def test_a_photo_loses_its_face_and_its_exif(eigentrack, media):
    exif = Image.Exif()
    exif[0x010E] = "taken at home"
    Image.open(media.hopper).save("in.jpg", exif=exif)
    eigentrack("redact", "-o", "a.jpg", "in.jpg")
    assert b"taken at home" not in Path("a.jpg").read_bytes()
    assert Image.open("a.jpg").size == Image.open("in.jpg").size
    assert json.loads(eigentrack("track", "a.jpg").stdout)["faces"] == []


def test_doubts(eigentrack, noise):
    rows = [(frame, 1, 20 <= frame < 35, 0.9, 60) for frame in range(10, 51)]  # between two cuts
    rows += [(frame, 2, False, 0.5, 60) for frame in range(30, 41)]  # barely seen
    rows += [(frame, 3, False, 0.5, -5) for frame in range(30, 41)]  # at the edge
    text = "".join(",".join(map(str, row)) + ",40,20,20\n" for row in rows)
    Path("a.csv").write_text("frame,track,unsure,confidence,x,y,w,h\n" + text)
    lines = eigentrack("redact", "--from", "a.csv", "-odoubts:-", "noise.y4m").stdout.splitlines()
    assert [row[2:] for row in csv.reader(lines[1:])] == [
        ["may be there before it is found", "2", "0.200", "1.200"],
        ["its box is a guess", "1", "0.800", "1.400"],
        ["may be there after it is lost", "2", "1.600", "2.600"],
    ]

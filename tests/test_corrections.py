"""The CSV file that `--from` reads, as spreadsheets save it and people edit it."""

import json
from pathlib import Path

import pytest

HEADER = "source,frame,time,track,person,name,distance,x,y,w,h,confidence\n"
CLEAN = HEADER + "in.mp4,2,0.200,7,Zoë,Zoë,0.5000,10.5,20.0,30.0,40.0,0.90\n"
FACE = {"track": 7, "person": "Zoë", "name": "Zoë", "distance": 0.5, "confidence": 0.9}
BOX = {"x": 10.5, "y": 20, "w": 30, "h": 40}


@pytest.fixture(scope="module")
def clip(tmp_path_factory, ffmpeg):
    path = tmp_path_factory.mktemp("corrections") / "in.mp4"
    ffmpeg("-f", "lavfi", "-i", "color=black:64x64:10:1", path)
    return path


@pytest.fixture
def play(eigentrack, clip):
    """Needs no nets. Returns the faces of the frames that have any, or the message."""

    def run(text, status=0):
        Path("a.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        env = {"EIGENTRACK_MODELS": "none"}
        done = eigentrack("track", "--from", "a.csv", clip, status=status, env=env)
        lines = map(json.loads, done.stdout.splitlines())
        return done.stderr if status else {at["frame"]: at["faces"] for at in lines if at["faces"]}

    return run


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").strip(),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ",").replace("in,mp4", "in.mp4"),
        "Checked, at last\n\n" + CLEAN.replace("\n", ",,\n,,,,\n"),
        CLEAN.replace(",", " , ").replace("frame", "Frame\u00a0"),
        CLEAN.replace("10.5", '"10,5"').replace(",2,", ",2.0,"),
        CLEAN.replace("10.5", "1.050E+01").replace("0.200", "2.00E-01"),
        CLEAN.replace("0.200", "200"),  # where a point separates thousands
        CLEAN.replace("ë", "e\u0308"),
        CLEAN.replace("in.mp4", "C:\\Videos\\in.mp4"),
        CLEAN.replace("Zoë,Zoë", "unknown-3,Zoë"),
        CLEAN.replace(",2,0.200", ",,0:00.25"),
        CLEAN + HEADER + "other.mp4,3,,,,,,1,1,1,1,\n",
        "h,w,y,x,note,name,track,frame,confidence,distance\n40,30,20,10.5,ok,Zoë,7,2,.9,.5",
    ],
)
def test_spellings_of_one_row(play, text):
    assert play(text) == {2: [FACE | BOX]}


def test_one_row_covers_a_range(play):
    faces = play("start,end,x,y,w,h\n0.25,0:00:00.6,1,2,3,4\n")
    assert list(faces) == [2, 3, 4, 5, 6]
    assert faces[6][0].items() >= {"name": None, "x": 1, "y": 2, "w": 3, "h": 4}.items()


def test_edits_cut_a_track_into_pieces(play):
    rows = [(0, "A"), (1, "A"), (2, "B"), (5, "A"), (5, "A")]
    text = "frame,name,track,x,y,w,h\n" + "".join(
        f"{n},{name},4,1,1,9,9\n" for n, name in rows[::-1]
    )
    faces = [(n, face["name"], face["track"]) for n, found in play(text).items() for face in found]
    assert faces == [(0, "A", 4), (1, "A", 4), (2, "B", 7), (5, "A", 5), (5, "A", 6)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        (CLEAN.encode("utf-16"), "UTF-8"),
        (CLEAN.encode("cp1252"), "UTF-8"),
        (CLEAN.replace("time", "x"), "row 1: two columns"),
        (CLEAN.replace("10.5", "").replace("\n", "\r\n\r\n"), 'row 3: x "" is not a plain number'),
        (CLEAN.replace("10.5", "1.050"), "ambiguous"),
        (CLEAN.replace("10.5", "10,5"), "more cells"),
        (CLEAN.replace("30.0", "-3"), "out of range"),
        (CLEAN.replace(",2,", ",2.5,"), "whole number"),
        (CLEAN.replace("0.200", "0.2-0.5"), 'column "end"'),
        (CLEAN.replace("Zoë,Zoë", "Zoë,"), "differs from the name"),
        (CLEAN.replace("Zoë,", '"Zoë,', 1), "quotation mark"),
        (CLEAN.replace("in.mp4", "other.mp4"), "the source is other.mp4"),
        (CLEAN.replace(",2,", ",10,"), "row 2: the input has ended"),
        ("start,end,x,y,w,h\n5,6,1,1,1,1", "row 2: the input has ended"),
        ("start,end,x,y,w,h\n0.5,0.2,1,1,1,1", "before the start"),
        ("start,end,x,y,w,h\n0.5,,1,1,1,1", 'end ""'),
    ],
)
def test_doubtful_files_are_refused_with_the_cause(play, text, cause):
    message = play(text, status=1)
    assert message.startswith("eigentrack: a.csv") and cause in message
    assert len(message.splitlines()) == 1

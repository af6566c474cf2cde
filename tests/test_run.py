"""`eigentrack track` as a whole: its fixed formats, and what it does to files."""

import csv
import json
import os
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

COLUMNS = "source,frame,time,track,person,name,distance,x,y,w,h,confidence"
FORMATS = ["jsonl", "csv", "ranges", "json", "html", "ass", "vtt", "mot", "cvat", "otio", "results"]


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def files_here():
    return sorted(path.name for path in Path().iterdir())


def test_csv_and_json_lines_say_the_same(eigentrack, duo):
    done = eigentrack("track", "-g", duo.gallery, "-o", "a.csv", "-o", "a.jsonl", duo.film)
    assert Path("a.csv").read_text().startswith(COLUMNS + "\n")
    lines, rows = lines_of(Path("a.jsonl").read_text()), rows_of("a.csv")
    assert [(line["frame"], line["time"]) for line in lines] == [(n, n / 25) for n in range(50)]
    faces = [line | face for line in lines for face in line["faces"]]
    assert len(faces) == len(rows) == 100
    for face, row in zip(faces, rows, strict=True):
        assert {key: type(face[key])(cell) if cell else None for key, cell in row.items()} == {
            key: face[key] for key in row
        }
        left = face["x"] < 220
        assert (face["person"], face["name"]) == (("Grace",) * 2 if left else ("unknown-1", None))
    assert done.stdout == ""
    assert "0:00:02.0  Grace\n" in done.stderr


def test_frames_without_faces_get_their_lines(eigentrack, media):
    (line,) = lines_of(eigentrack("track", media.rocket).stdout)
    assert line == {"source": str(media.rocket), "frame": 0, "time": 0, "faces": []}


def test_a_folder_gives_the_same_for_any_threads(eigentrack, duo, media):
    Path("in").mkdir()
    for n, path in enumerate([duo.film, media.hopper, media.rocket, media.astronaut]):
        shutil.copy(path, f"in/{n}{path.suffix}")
    one, three = (eigentrack("track", "-g", duo.gallery, "-j", n, "in").stdout for n in (1, 3))
    assert one == three
    people = {line["source"]: {face["person"] for face in line["faces"]} for line in lines_of(one)}
    assert list(people.items()) == [
        ("in/0.mp4", {"Grace", "unknown-1"}),
        ("in/1.jpg", {"Grace"}),
        ("in/2.jpg", set()),
        ("in/3.png", {"unknown-1"}),
    ]


def test_a_part_keeps_the_numbers_of_the_whole(eigentrack, duo):
    lines = lines_of(eigentrack("track", "--start", 1, "--end", "0:01.4", duo.film).stdout)
    assert [line["frame"] for line in lines] == list(range(25, 35))
    assert "no frames from 9 s" in eigentrack("track", "--start", 9, duo.film, status=1).stderr


def test_a_bad_input_does_not_stop_the_rest(eigentrack, media):
    Path("bad.mp4").write_text("no video")
    done = eigentrack("track", "-o", "a.csv", "bad.mp4", "gone.mp4", media.hopper, status=1)
    assert "bad.mp4" in done.stderr and "gone.mp4" in done.stderr
    assert [row["source"] for row in rows_of("a.csv")] == [str(media.hopper)]


def test_nothing_is_written_when_nothing_was_read(eigentrack):
    eigentrack("track", "-o", "a.csv", "--save-faces", "faces", "gone.mp4", status=1)
    assert files_here() == []


def test_a_file_is_overwritten_only_by_force(eigentrack, media):
    Path("old.csv").write_text("mine")
    Path("old.csv").chmod(0o600)
    done = eigentrack("track", "-o", "new.csv", "-o", "old.csv", media.hopper, status=1)
    assert "old.csv: exists" in done.stderr
    assert (files_here(), Path("old.csv").read_text()) == (["old.csv"], "mine")
    Path("link.csv").symlink_to("old.csv")
    eigentrack("track", "--force", "-o", "link.csv", media.hopper)
    assert len(rows_of("old.csv")) == 1
    assert Path("old.csv").stat().st_mode & 0o777 == 0o600
    assert files_here() == ["link.csv", "old.csv"]


@pytest.mark.parametrize("output", ["./in.mp4", "link.mp4", "csv:people.db"])
def test_inputs_and_the_gallery_are_never_overwritten(eigentrack, duo, output):
    shutil.copy(duo.film, "in.mp4")
    shutil.copy(duo.gallery, "people.db")
    os.link("in.mp4", "link.mp4")
    done = eigentrack("track", "-g", "people.db", "--force", "-o", output, "in.mp4", status=1)
    assert "never overwritten" in done.stderr
    assert Path("in.mp4").read_bytes() == duo.film.read_bytes()
    assert Path("people.db").read_bytes() == duo.gallery.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("-o a.xyz", 2, "no format"),
        ("--format xyz", 2, "no such format"),
        ("-o a.csv -o ./a.csv", 2, "twice"),
        ("-o - -o csv:-", 2, "twice"),
        ("-o a.vtt other.mp4", 2, "one input"),
        ("-o a.csv -o a.jpg", 2, "is a video"),
        ("--start 2 --end 1", 2, "after the start"),
        ("-o nowhere/a.csv", 1, "nowhere/a.csv"),
        ("--save-faces no/where", 1, "no/where"),
    ],
)
def test_wrong_outputs_are_refused_before_any_work(eigentrack, duo, arguments, status, cause):
    done = eigentrack("track", *arguments.split(), duo.film, status=status)
    assert cause in done.stderr and len(done.stderr.splitlines()) == 1
    assert (done.stdout, files_here()) == ("", [])


def test_a_full_disk_leaves_no_file(eigentrack, duo):
    outputs = [f"-o{name}:a.{name}" for name in [*FORMATS, "mp4"]]
    done = eigentrack(
        "track",
        *outputs,
        duo.film,
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)),
    )
    assert files_here() == []
    assert done.stderr.count("eigentrack: ") == len(outputs)


def test_a_full_standard_output_is_an_error(eigentrack, media):
    with Path("/dev/full").open("w") as full:
        done = eigentrack("track", media.hopper, stdout=full, status=1)
    assert "standard output: cannot write: No space" in done.stderr


@pytest.fixture
def endless(eigentrack, duo):
    """Starts `track` on a pipe that never ends, and returns once it has answered a frame."""
    Path("tmp").mkdir()
    loop = ["-stream_loop", "-1", "-i", duo.film, "-an", "-c", "copy", "-f", "nut", "-"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    started = [subprocess.Popen(["ffmpeg", "-v", "quiet", "-nostdin", *loop], **pipes)]

    def start(*arguments):
        command, env = [eigentrack, "track", "-o-", *arguments, "-"], os.environ | {"TMPDIR": "tmp"}
        started.append(subprocess.Popen(command, stdin=started[0].stdout, env=env, **pipes))
        assert started[1].stdout.readline()
        return started[1]

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_a_killed_run_leaves_nothing(endless):
    process = endless("-o", "a.csv", "-o", "a.results", "-o", "a.mp4")
    process.kill()
    process.wait()
    assert (files_here(), list(Path("tmp").iterdir())) == (["tmp"], [])


@pytest.mark.parametrize("seconds", [0, 2])  # in which its standard output fills and blocks
def test_an_interrupted_run_writes_what_it_has(endless, eigentrack, seconds):
    process = endless("-o", "a.csv", "-o", "a.json", "-o", "a.results")
    time.sleep(seconds)
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=60)
    assert process.returncode == 1
    (source,) = json.loads(Path("a.json").read_text())["sources"]
    assert not source["whole"] and len(rows_of("a.csv")) == 2 * source["frames"] > 0
    assert "only in part" in eigentrack("export", "a.results").stderr


def test_a_reader_that_leaves_ends_the_run_quietly(endless):
    process = endless()
    process.stdout.close()
    assert process.wait(timeout=60) == 1
    assert b"eigentrack:" not in process.stderr.read()


def test_annotated_video_from_a_pipe_keeps_frames_and_sound(eigentrack, ffmpeg, ffprobe, duo):
    stream = ffmpeg("-i", duo.film, "-c", "copy", "-f", "matroska", "-", text=False).stdout
    eigentrack("track", "-o", "a.mkv", "-", input=stream, text=False)
    count = ["-count_packets", "-show_entries", "stream=codec_name,nb_read_packets", "-of", "csv"]
    assert ffprobe(*count, "a.mkv").stdout == ffprobe(*count, duo.film).stdout


def test_naming_a_stranger_is_renaming_a_folder(eigentrack, duo):
    eigentrack("track", "-g", duo.gallery, "--save-faces", "faces", "-o", "a.csv", duo.film)
    assert sorted(path.name for path in Path("faces").iterdir()) == ["Grace", "unknown-1"]
    assert not any(path.stat().st_mode & 0o077 for path in Path().glob("faces/**/*"))
    assert "not empty" in eigentrack("track", "--save-faces", "faces", duo.film, status=1).stderr
    again = eigentrack("track", "--force", "--save-faces", "faces", "faces", status=1)
    assert "never overwritten" in again.stderr
    Path("faces/unknown-1").rename("faces/Eileen")
    eigentrack("enroll", "-g", "both.db", "faces")
    eigentrack("track", "-g", "both.db", "-o", "b.csv", duo.film)
    assert {row["name"] for row in rows_of("b.csv")} == {"Grace", "Eileen"}


def test_a_name_cannot_lead_out_of_the_faces_folder(eigentrack, media):
    eigentrack("enroll", "-g", "a.db", "--name", "../up", media.hopper)
    eigentrack("track", "-g", "a.db", "--save-faces", "faces", media.hopper)
    assert [str(path) for path in Path().rglob("*.jpg")] == ["faces/%2E.%2Fup/face-1.jpg"]


def test_any_file_name_gives_valid_json(eigentrack, media):
    name = b'\xff"\\\n<script>.jpg'
    shutil.copy(media.rocket, name)
    (line,) = lines_of(eigentrack("track", name).stdout)
    assert line["source"] == '\ufffd"\\\n<script>.jpg'

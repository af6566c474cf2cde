"""What happens past a limit, and when memory runs short."""

import csv
import resource
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def throng(tmp_path_factory, ffmpeg, media):
    """Two minutes of one face, then 1,536 faces."""
    film = tmp_path_factory.mktemp("throng") / "throng.mkv"
    graph = (
        "setsar=1,split[one][many];[one]pad=1920:1280,loop=3:1[calm];"
        "[many]crop=160:160:145:35,scale=40:40,loop=1535:1,tile=48x32[full];"
        "[calm][full]concat,setpts=30*N/TB,format=yuv420p"
    )
    ffmpeg("-i", media.astronaut, "-filter_complex", graph, "-fps_mode", "passthrough", film)
    return film


def test_too_many_faces_refuse_that_input_alone(eigentrack, throng, media):
    done = eigentrack("track", "-q", "-o", "a.results", throng, media.hopper, status=1)
    assert done.stderr == f"eigentrack: {throng}: a frame has more than 1024 faces\n"
    eigentrack("export", "-o", "a.csv", "a.results")
    rows = csv.DictReader(Path("a.csv").read_text().splitlines())
    assert [row["source"] for row in rows] == [str(media.hopper)]


def test_too_many_faces_leave_no_redaction(eigentrack, throng):
    done = eigentrack("redact", "-o", "public.mp4", throng, status=1)
    assert done.stderr == f"eigentrack: {throng}: a frame has more than 1024 faces\n"
    assert not list(Path().iterdir())


def test_under_a_cap_on_memory_a_run_is_right_or_says_why(eigentrack, media, sanitizer):
    if sanitizer:
        pytest.skip("the sanitizers reserve terabytes")
    job = ["track", "-q", "--engine", "classic", "--threads", 2, "--end", 0.5, media.carphone]
    expected = eigentrack(*job).stdout
    for megabytes in range(192, 4096, 32):
        cap = (megabytes << 20,) * 2
        done = eigentrack(
            *job,
            status=None,
            timeout=60,
            preexec_fn=lambda cap=cap: resource.setrlimit(resource.RLIMIT_AS, cap),
        )
        if done.returncode == 0:
            break
        assert done.returncode > 0 and done.stderr
    assert done.stdout == expected != ""

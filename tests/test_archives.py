"""Kept results, and `eigentrack export`."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def kept(tmp_path_factory, eigentrack, duo):
    """Results of the duo, made without a gallery, whose video is gone."""
    folder = tmp_path_factory.mktemp("kept")
    shutil.copy(duo.film, folder)
    eigentrack("track", "-o", "duo.results", "duo.mp4", cwd=folder)
    (folder / "duo.mp4").unlink()
    return folder / "duo.results"


def people_in(eigentrack, *arguments, **options):
    document = json.loads(eigentrack("export", "-ojson:-", *arguments, **options).stdout)
    return [{span["person"] for span in source["ranges"]} for source in document["sources"]]


def altered(path, sql):
    shutil.copy(path, "altered.results")
    with closing(sqlite3.connect("altered.results")) as database:
        database.executescript(sql)
    return Path("altered.results")


def test_someone_enrolled_today_is_found_without_the_video(eigentrack, kept, duo):
    assert kept.stat().st_mode & 0o777 == 0o600
    assert people_in(eigentrack, kept) == [{"unknown-1", "unknown-2"}]
    assert people_in(eigentrack, "-g", duo.gallery, kept) == [{"Grace", "unknown-1"}]


def test_parts_merge_into_what_one_run_gives(eigentrack, duo, media):
    inputs, gallery = [media.astronaut, duo.film, media.hopper], ["-g", duo.gallery]
    eigentrack("track", *gallery, "-o", "one.csv", "-o", "one.html", "-o", "one.results", *inputs)
    for n, path in enumerate(inputs):
        eigentrack("track", *gallery, "-o", f"{n}.results", path)
    eigentrack("export", "-o", "all.results", "0.results", "1.results", "2.results")
    eigentrack("export", *gallery, "-o", "all.csv", "-o", "all.html", "all.results")
    for ending in ("csv", "html", "results"):
        assert Path(f"all.{ending}").read_bytes() == Path(f"one.{ending}").read_bytes()


def test_results_hold_no_names(eigentrack, duo):
    eigentrack("track", "-g", duo.gallery, "-o", "a.results", duo.film)
    assert b"Grace" not in Path("a.results").read_bytes()


def test_other_features_are_made_from_the_crops(eigentrack, kept, duo):
    old = altered(kept, "UPDATE source SET recipe = 'older'; UPDATE track SET signature = x'00'")
    assert people_in(eigentrack, "-g", duo.gallery, old) == [{"Grace", "unknown-1"}]


def test_video_needs_its_source_and_spares_it(eigentrack, kept, duo):
    assert "duo.mp4" in eigentrack("export", "-o", "a.mp4", kept, status=1).stderr
    shutil.copy(duo.film, "in.mp4")
    eigentrack("track", "-o", "a.results", "-o", "a.y4m", "in.mp4")
    eigentrack("export", "-o", "b.y4m", "a.results")
    assert Path("a.y4m").read_bytes() == Path("b.y4m").read_bytes()
    eigentrack("export", "--force", "-o", "in.mp4", "a.results", status=1)
    assert Path("in.mp4").read_bytes() == duo.film.read_bytes()


def test_format_1_opens_whole(eigentrack, root, engine):
    """The fixture's crops and portraits are synthetic. Never change it."""
    fixture = root / "tests/fixtures/format-1.results"
    done = eigentrack("export", "--engine", engine, "--save-faces", "faces", fixture)
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    frames = [(line["source"], line["frame"], line["time"]) for line in lines]
    assert frames == [("clip.mp4", n, n / 25) for n in range(4)] + [("photo.jpg", 0, 0)]
    keys = ["track", "x", "y", "w", "h", "confidence"]
    assert [[[face[key] for key in keys] for face in line["faces"]] for line in lines] == [
        [],
        [[1, 11, 20, 30, 40, 0.75]],
        [[1, 12, 20, 30, 40, 0.75], [2, 102, 20, 30, 40, 0.75]],
        [[2, 103, 20, 30, 40, 0.75]],
        [[1, 10, 20, 30, 40, 0.75]],
    ]
    assert len(list(Path("faces").rglob("*.jpg"))) == 6


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("PRAGMA user_version = 2", "newer"),
        ("PRAGMA application_id = 7", "not an eigentrack results file"),
        ("DROP TABLE track", "damaged"),
        ("DELETE FROM track WHERE track = 2", "damaged"),
        ("DELETE FROM chunk", "damaged"),
        ("UPDATE chunk SET frames = substr(frames, 1, 100)", "damaged"),
        ("UPDATE track SET crc = crc + 1", "damaged"),
        ("UPDATE source SET recipe = ''; UPDATE look SET quality = 9e999", "damaged"),
        ("UPDATE source SET recipe = ''; DELETE FROM look", "damaged"),
        ("UPDATE source SET width = -1", "damaged"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_left_alone(eigentrack, kept, sql, cause):
    bad = altered(kept, sql)
    before = bad.read_bytes()
    done = eigentrack("export", "-o", "a.csv", bad, status=1)
    assert re.search(f"{bad}: .*{cause}", done.stderr)
    assert bad.read_bytes() == before and not Path("a.csv").exists()


def test_a_bad_file_does_not_stop_the_rest(eigentrack, kept, duo):
    assert len(people_in(eigentrack, "gone.results", duo.gallery, kept, status=1)) == 1


def test_the_recipe_for_gnu_parallel(eigentrack, root, duo, media):
    """Runs the manual's own lines, with this machine as the only one."""
    manual = (root / "docs/archives.md").read_text()
    recipe = re.search(r"```sh\n(mkdir[^`]*parallel[^`]*)```", manual)[1]
    recipe = re.sub(r"--sshlogin \S+", "--sshlogin :", recipe)
    Path("footage").mkdir()
    shutil.copy(duo.film, "footage/a b.mp4")
    Path("footage/late.mp4").write_text("still being copied")
    shutil.copy(duo.gallery, "people.db")
    env = os.environ | {"PATH": f"{eigentrack.path.parent}:{os.environ['PATH']}", "HOME": "."}

    def run():
        subprocess.run(["sh", "-c", recipe], env=env, capture_output=True, timeout=600)
        return {path.name: path.stat().st_mtime_ns for path in Path("kept").iterdir()}

    first = run()
    shutil.copy(media.carphone, "footage/late.mp4")
    second = run()
    assert len(first) == 1 and len(second) == 2 and first.items() < second.items()
    assert "late.mp4" in Path("report.html").read_text()

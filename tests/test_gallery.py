"""Managing a gallery, and what it survives."""

import json
import random
import re
import resource
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def gallery(root):
    return Path(shutil.copy(root / "tests/fixtures/gallery-1.db", "people.db"))


@pytest.fixture
def people(eigentrack):
    return lambda: eigentrack("people", "-g", "people.db").stdout.splitlines()


@pytest.fixture(scope="module")
def small_photo(ffmpeg, media, tmp_path_factory):
    path = tmp_path_factory.mktemp("photo") / "small.png"
    ffmpeg("-i", media.hopper, "-vf", "scale=128:-2", path)
    return path


@pytest.fixture
def enrolling(eigentrack, small_photo):
    """Starts the enrolment of PREFIX0, PREFIX1 and so on."""

    def start(prefix, count, **options):
        Path(prefix).mkdir()
        for n in range(count):
            Path(prefix, f"{prefix}{n}.png").symlink_to(small_photo)
        command = [eigentrack, "enroll", "-g", "people.db", "--engine", "classic", prefix]
        return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)

    return start


def saved(messages):
    return set(re.findall(r"^(.+): saved", messages, re.MULTILINE))


def execute(path, sql):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(sql)


def test_rename_merge_and_forget_need_no_nets(eigentrack, gallery, people, monkeypatch):
    monkeypatch.setenv("EIGENTRACK_MODELS", "nowhere")
    assert people() == ["Noise", "Zoë 李"]
    eigentrack("rename", "-g", gallery, " Zoe\u0308  李", "a \"b\" 'c'")
    assert people() == ["a \"b\" 'c'", "Noise"]
    eigentrack("merge", "-g", gallery, "a \"b\" 'c'", "Noise")
    listed = eigentrack("people", "-g", gallery, "--json").stdout
    assert json.loads(listed) == {"name": "Noise", "crops": 4}
    assert "did you mean 'Noise'" in eigentrack("forget", "-g", gallery, "noise", status=1).stderr
    eigentrack("forget", "-g", gallery, "Noise")
    assert people() == []


def overwrite(path, at, new):
    old = path.read_bytes()
    path.write_bytes(old[:at] + new + old[at + len(new) :])


SPOILERS = {
    "text": (lambda p: p.write_text("name,photo\n" * 50), "not an eigentrack gallery"),
    "foreign": (
        lambda p: execute(p, "PRAGMA application_id = 7; PRAGMA journal_mode = WAL"),
        "not an eigentrack gallery",
    ),
    "newer": (lambda p: execute(p, "PRAGMA user_version = 2"), "newer eigentrack"),
    "truncated": (lambda p: p.write_bytes(p.read_bytes()[:20000]), "damaged"),
    "page": (lambda p: overwrite(p, 2 * 4096, b"\xff" * 4096), "damaged"),
    "pixels": (lambda p: execute(p, "UPDATE crop SET pixels = zeroblob(4096)"), "damaged"),
    "quality": (lambda p: execute(p, "UPDATE crop SET quality = 1e999"), "damaged"),
    "likeness": (lambda p: execute(p, "UPDATE likeness SET bytes = x'00'"), "damaged"),
    "row": (lambda p: execute(p, "DELETE FROM crop WHERE id = 1"), "damaged"),
    "table": (lambda p: execute(p, "DROP TABLE crop"), "damaged"),
}


@pytest.mark.parametrize("kind", SPOILERS)
def test_a_bad_file_is_refused_by_name_and_untouched(eigentrack, gallery, small_photo, kind):
    spoil, cause = SPOILERS[kind]
    spoil(gallery)
    before = gallery.read_bytes()
    for command in (["people"], ["forget", "Zoë 李"], ["enroll", "--name", "A", small_photo]):
        (line,) = eigentrack(*command, "-g", gallery, status=1).stderr.splitlines()
        assert "people.db" in line
        assert cause in line
    assert gallery.read_bytes() == before
    assert list(Path().iterdir()) == [gallery]


def test_a_missing_gallery_is_not_created(eigentrack):
    assert "people.db: No such file" in eigentrack("people", "-g", "people.db", status=1).stderr
    assert not Path("people.db").exists()


@pytest.mark.parametrize("name", [":memory:", "file:a?mode=memory", "-"])
def test_a_gallery_is_a_private_file_whatever_its_name(eigentrack, small_photo, name):
    eigentrack("enroll", "-g", name, "--engine", "classic", "--name", "A", small_photo, umask=0)
    assert Path(name).stat().st_mode & 0o777 == 0o600
    assert eigentrack("people", "-g", name).stdout == "A\n"


def test_kills_lose_nothing_that_was_reported(enrolling, people, sanitizer):
    chance, reported = random.Random(1), set()
    for kill in range(10 if sanitizer else 200):
        if kill % 20 == 0:
            Path("people.db").unlink(missing_ok=True)
            reported.clear()
        with enrolling(f"p{kill}-", 12) as process:
            first = process.stderr.readline()
            time.sleep(chance.uniform(0, 0.02))
            process.kill()
            reported |= saved(first + process.stderr.read())
        assert saved(first)
        if kill % 4 == 3:  # else the next writer finds what the killed one left
            assert reported <= set(people())


def test_a_full_disk_loses_nothing_that_was_reported(enrolling, people):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    process = enrolling("p", 100, preexec_fn=fill_disk)
    messages = process.communicate()[1]
    assert process.returncode == 1
    assert "eigentrack: people.db: " in messages
    assert set(people()) == saved(messages) != set()


def test_writers_at_once_lose_nothing(enrolling, people):
    processes = [enrolling(prefix, 15) for prefix in "abc"]
    reported = set().union(*(saved(process.communicate()[1]) for process in processes))
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert set(people()) == reported
    assert len(reported) == 45


def test_an_interrupt_keeps_who_was_saved(enrolling, people):
    with enrolling("p", 2000) as process:
        first = process.stderr.readline()
        process.terminate()
        messages = first + process.stderr.read()
    assert process.returncode == 1
    assert set(people()) == saved(messages)

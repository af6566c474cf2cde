"""Fixtures for the tests of the command, and the collector that runs the cmocka programs.

`make test` builds what is needed and says where it is through the environment. Every test
starts in an empty folder of its own.
"""

import os
import re
import subprocess
import tempfile
from collections import Counter
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parent.parent
BUILD = Path(os.environ["ET_TEST_BUILD"])
TIMEOUT = 600
CRASHED = 99  # the sanitizers' exit status, which no program of ours uses

os.environ |= {
    "ET_TEST_ROOT": str(ROOT),
    "ET_TEST_COMMAND": str(BUILD / "eigentrack"),
    "HF_ENDPOINT": "file:///no-hub",  # no test reaches the real one
    "OPENBLAS_NUM_THREADS": "1",  # for NumPy, whose idle threads spin
    "XDG_CACHE_HOME": str(BUILD / "cache"),  # not the user's
    "TBB_ENABLE_SANITIZERS": "1",
    "ASAN_OPTIONS": f"exitcode={CRASHED}:allocator_may_return_null=1",
    "UBSAN_OPTIONS": f"exitcode={CRASHED}:print_stacktrace=1",
    "TSAN_OPTIONS": f"exitcode={CRASHED}:ignore_noninstrumented_modules=1"
    f":suppressions={ROOT}/tests/support/tsan.supp",
}


class Program:
    """Call it to run the program; pass it as a path to start the program some other way."""

    def __init__(self, path, *first_arguments):
        self.path, self.first_arguments = path, first_arguments

    def __fspath__(self):
        return str(self.path)

    __str__ = __fspath__

    def __call__(self, *arguments, status=0, env=None, text=True, **options):
        """Returns the finished process, having asserted its status unless that is None.

        `env` adds to the environment, where None removes. The rest is for subprocess.run.
        """
        if "input" not in options:
            options.setdefault("stdin", subprocess.DEVNULL)
        merged = os.environ | (env or {})
        done = subprocess.run(
            [self, *self.first_arguments, *map(as_argument, arguments)],
            env={name: str(value) for name, value in merged.items() if value is not None},
            errors="surrogateescape" if text else None,
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": TIMEOUT} | options,
        )
        assert done.returncode != CRASHED, done.stderr
        assert status in (None, done.returncode), done.stderr
        return done


def as_argument(value):
    return value if isinstance(value, bytes) else str(value)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    """program("samples/name") is anything else that was built."""
    return lambda name: Program(BUILD / name)


@pytest.fixture(scope="session")
def eigentrack(program):
    return program("eigentrack")


@pytest.fixture(scope="session")
def eigenfaces(program):
    return program("eigenfaces")


@pytest.fixture(scope="session")
def ffmpeg():
    return Program("ffmpeg", "-v", "error", "-y")


@pytest.fixture(scope="session")
def ffprobe():
    return Program("ffprobe", "-v", "error")


@pytest.fixture(scope="session")
def nets():
    return Path(os.environ["EIGENTRACK_MODELS"])


@pytest.fixture(scope="session")
def sanitizer():
    """Empty, "address" or "thread". Neither sanitizer runs under a cap on address space."""
    return os.environ["ET_TEST_SANITIZE"]


@pytest.fixture(scope="session", params=["neural", "classic"])
def engine(request):
    return request.param


@pytest.fixture(scope="session")
def media():
    folder = Path(os.environ["ET_TEST_MEDIA"])
    return SimpleNamespace(
        folder=folder,
        carphone=folder / "carphone_pristine.mp4",  # one man talking, 176x144, 120 frames
        astronaut=folder / "astronaut.png",  # a portrait, 512x512
        hopper=folder / "grace_hopper.jpg",  # a portrait, 512x600
        camera=folder / "camera.png",  # a man in profile, grey
        rocket=folder / "rocket.jpg",  # no face
        bikes=folder / "bikes.mp4",  # street scenes with cuts
        bunny=folder / "bigbuckbunny.mp4",  # a cartoon with sound, 720p
        lfw=folder / "lfw_subset.npy",  # 100 faces, then 100 other things, 25x25
    )


@pytest.fixture(scope="session")
def duo(tmp_path_factory, eigentrack, ffmpeg, media):
    """Two seconds of two portraits at 25 frames a second, with sound: Grace stands still on the
    left, and a stranger drifts on the right. The gallery knows Grace."""
    folder = tmp_path_factory.mktemp("duo")
    film, gallery = folder / "duo.mp4", folder / "grace.db"
    graph = (
        "color=gray:480x270:25:2[stage];[0]scale=220:-2[left];[1]crop=256:256:96:0[right];"
        "[stage][left]overlay[half];[half][right]overlay=220+10*t:8;sine=duration=2"
    )
    ffmpeg("-i", media.hopper, "-i", media.astronaut, "-filter_complex", graph, film)
    eigentrack("enroll", "-g", gallery, "--name", "Grace", media.hopper)
    return SimpleNamespace(film=film, gallery=gallery)


class CmockaProgram(pytest.File):
    """Runs once, and gives an item for each test that its source lists and one for its exit."""

    def collect(self):
        names = re.findall(r"cmocka_unit_test\w*\(\s*(\w+)", self.path.read_text())
        for name in dict.fromkeys([*names, "exits_cleanly"]):
            yield CmockaTest.from_parent(self, name=name)

    @cached_property
    def run(self):
        with tempfile.TemporaryDirectory() as folder:
            return subprocess.run(
                [BUILD / "tests" / self.path.stem],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                errors="replace",
                timeout=TIMEOUT,
            )


class CmockaTest(pytest.Item):
    def runtest(self):
        run = self.parent.run
        if self.name == "exits_cleanly":
            if run.returncode:
                pytest.fail(f"status {run.returncode}\n{run.stdout[-6000:]}", pytrace=False)
        elif f"[  SKIPPED ] {self.name}\n" in run.stdout:
            pytest.skip("skipped by the program")
        elif f"[       OK ] {self.name}\n" not in run.stdout:
            said = run.stdout.partition(f"[ RUN      ] {self.name}\n")[2].partition("[ RUN ")[0]
            pytest.fail(said or "did not run", pytrace=False)

    def reportinfo(self):
        return self.path, 0, self.name


def pytest_collect_file(file_path, parent):
    if file_path.match("test_*.c"):
        return CmockaProgram.from_parent(parent, path=file_path)
    return None


def pytest_unconfigure(config):
    if hasattr(config, "workerinput"):
        return
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    count = Counter({outcome: len(reports) for outcome, reports in reporter.stats.items()})
    print(f"{count['passed']} passed, {count['failed'] + count['error']} failed")

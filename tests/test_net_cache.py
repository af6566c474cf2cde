"""The cache of compiled nets may be in any state, and the answers stay the same."""

import shutil
from pathlib import Path

import pytest

EMBEDDER = "face_recognition_sface_2021dec.onnx"


@pytest.fixture
def track(eigentrack, duo):
    def run(*options, cache="cache"):
        env = {"XDG_CACHE_HOME": Path(cache).absolute()}
        done = eigentrack(
            "track", "-q", "--end", 0.5, "-g", duo.gallery, *options, duo.film, env=env
        )
        assert not done.stderr
        return done.stdout

    return run


def cached():
    return sorted(Path("cache/eigentrack").iterdir())


def inodes():
    return [path.stat().st_ino for path in cached()]


def test_a_second_run_loads_what_the_first_compiled(track):
    first, saved = track(), inodes()
    assert "Grace" in first and len(saved) == 3
    assert track() == first
    assert inodes() == saved


def test_damaged_and_foreign_files_are_replaced(track):
    expected = track()
    sweep, window, embedder = cached()
    whole = embedder.read_bytes()
    middle = len(whole) // 2
    embedder.write_bytes(whole[:middle] + bytes(1 << 20) + whole[middle + (1 << 20) :])
    shutil.copy(window, sweep)
    window.write_bytes(b"")
    damaged = inodes()
    assert track() == expected
    assert all(now != before for now, before in zip(inodes(), damaged, strict=True))


def test_another_net_of_the_same_name_is_compiled_anew(track, nets):
    track()
    before = inodes()
    shutil.copytree(nets, "nets")
    with Path("nets", EMBEDDER).open("ab") as net:
        net.write(b"\x32\x03new")  # an ONNX doc_string
    track("--models", "nets")
    assert [now == was for now, was in zip(inodes(), before, strict=True)] == [True, True, False]


def test_no_cache_is_needed(track):
    Path("a file").touch()
    assert track(cache="a file") == track()

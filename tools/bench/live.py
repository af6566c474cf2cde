"""Measures live tracking, with RTSP cameras on loopback. docs/live.md describes each measure."""

import argparse
import json
import re
import signal
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO

ROOT = Path(__file__).parents[2]
FFMPEG = ["ffmpeg", "-nostdin", "-v", "error"]


@contextmanager
def running(*words: object, stdin: int = DEVNULL, stdout: int = PIPE) -> Iterator[Popen[bytes]]:
    with Popen([*map(str, words)], stdin=stdin, stdout=stdout, stderr=PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def pipe(end: IO[bytes] | None) -> IO[bytes]:
    assert end
    return end


@contextmanager
def camera(film: Path, port: int) -> Iterator[None]:
    with running("/usr/bin/python3", ROOT / "tests/support/rtsp_server.py", film, port) as server:
        assert pipe(server.stdout).readline()
        yield


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def encode(clip: Path, folder: str, height: int) -> Path:
    """The clip's first ten seconds, looped, as a camera sends them: 15 fps, without B-frames."""
    once, film = Path(folder, "once.mp4"), Path(folder, "film.mp4")
    options = f"-t 10 -an -vf fps=15,scale=-2:{height} -preset veryfast -bf 0 -g 30 -b:v 2M"
    subprocess.run([*FFMPEG, "-i", clip, *options.split(), once], check=True)
    subprocess.run([*FFMPEG, "-stream_loop", "19", "-i", once, "-c", "copy", film], check=True)
    return film


def usage(process: Popen[bytes]) -> str:
    status = Path(f"/proc/{process.pid}/status").read_text()
    megabytes = int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1000
    return f"{megabytes:.1f} MB, {len([*Path(f'/proc/{process.pid}/fd').iterdir()])} descriptors"


def cpu_seconds(process: Popen[bytes]) -> float:
    return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15])) / 100


def cameras(track: list[str], clip: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        port = free_port()
        stack.enter_context(camera(encode(clip, folder, 720), port))
        urls = [f"rtsp://127.0.0.1:{port}/camera"] * count
        process = stack.enter_context(running(*track, *urls, stdout=DEVNULL))
        time.sleep(5)
        before = cpu_seconds(process)
        time.sleep(15)
        print(f"{(cpu_seconds(process) - before) / 15:.2f} cores, {usage(process)}")
        process.send_signal(signal.SIGINT)
        print(pipe(process.stderr).read().decode(), end="")


def reconnect(track: list[str], clip: Path, count: int) -> None:
    port = free_port()
    url = f"rtsp://127.0.0.1:{port}/camera"
    with tempfile.TemporaryDirectory() as folder, running(*track, "--events", url) as process:
        film = encode(clip, folder, 360)
        events = (json.loads(line)["event"] for line in pipe(process.stdout))
        assert "lost" in events
        for n in range(1, count + 1):
            with camera(film, port):
                assert "back" in events and "appear" in events
            assert "lost" in events
            if n % 10 == 0:
                print(f"{n} reconnections: {usage(process)}", flush=True)


def soak(track: list[str], clip: Path, count: int) -> None:
    """Loops the clip, sending each frame once the one before it has been answered."""
    raw = ["-an", "-vf", "fps=30,scale=320:180", "-pix_fmt", "yuv420p", "-f", "rawvideo", "-"]
    film = memoryview(subprocess.check_output([*FFMPEG, "-i", clip, *raw]))
    size, room = 320 * 180 * 3 // 2, threading.Semaphore(4)
    options = ["--live", "--input-format", "rawvideo", "--size", "320x180", "--rate", "30"]
    with running(*track, *options, "-o", "-", "-o", "events:/dev/null", "-", stdin=PIPE) as process:

        def feed() -> None:
            for n in range(count):
                room.acquire()
                pipe(process.stdin).write(film[n * size % len(film) :][:size])

        threading.Thread(target=feed, daemon=True).start()
        tracks = 0
        for n, line in zip(range(1, count + 1), pipe(process.stdout), strict=False):
            room.release()
            tracks = max([tracks, *(face["track"] for face in json.loads(line)["faces"])])
            if n % (count // 10) == 0:
                print(f"{n} frames, {tracks} tracks: {usage(process)}", flush=True)


def main() -> None:
    measures = {"cameras": cameras, "reconnect": reconnect, "soak": soak}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("count", type=int, help="of cameras, reconnections or frames")
    parser.add_argument("clip", type=Path)
    parser.add_argument("gallery")
    parser.add_argument("--program", default=str(ROOT / "build/eigentrack"))
    given = parser.parse_args()
    track = [given.program, "track", "-g", given.gallery]
    measures[given.measure](track, given.clip, given.count)


if __name__ == "__main__":
    main()

"""Live inputs, against real servers on loopback."""

import csv
import fcntl
import functools
import http.server
import json
import os
import queue
import signal
import socket
import ssl
import subprocess
import threading
import time
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

PATIENCE = 90  # seconds; only a failing test waits this long
PASSWORD = "s3cr@t/+#1"
H264 = ["-c:v", "libx264", "-preset", "ultrafast", "-tune", "zerolatency", "-g", "10"]


@pytest.fixture(scope="module")
def clips(tmp_path_factory, ffmpeg, eigentrack, media):
    folder = tmp_path_factory.mktemp("live")
    made = SimpleNamespace(
        man=folder / "man.mp4", visits=folder / "visits.mp4", gallery=folder / "people.db"
    )
    scale = "scale=320:240,setsar=1,fps=15"
    ffmpeg("-i", media.carphone, "-vf", scale, *H264, folder / "once.mp4")
    ffmpeg("-stream_loop", 99, "-i", folder / "once.mp4", "-c", "copy", made.man)
    # He looks away for a moment, and later leaves.
    hide = "drawbox=t=fill:c=gray:enable='between(t,1.5,2)+gt(t,3)'"
    ffmpeg("-i", made.man, "-t", 6.5, "-vf", hide, *H264, made.visits)
    eigentrack("enroll", "-g", made.gallery, "--name", "Zoë", media.carphone)
    return made


@pytest.fixture
def spawn():
    """Starts processes that end with the test."""
    started = []

    def start(*words, **options):
        options.setdefault("stdin", subprocess.DEVNULL)
        started.append(subprocess.Popen([*map(str, words)], **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.wait()


class Tracking:
    """A running `eigentrack track`, whose lines are read as they come."""

    def __init__(self, process):
        self.process, self.queue, self.lines = process, queue.Queue(), []
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()

    def read(self):
        for line in self.process.stdout:
            self.queue.put(json.loads(line))
        self.queue.put(None)

    def until(self, test=lambda line: True, **fields):
        deadline = time.monotonic() + PATIENCE
        while line := self.queue.get(timeout=max(0, deadline - time.monotonic())):
            self.lines.append(line)
            if fields.items() <= line.items() and test(line):
                return line
        pytest.fail(f"it ended without {fields}: {self.process.stderr.read()}")

    def stop(self, number=signal.SIGINT, status=0):
        """Returns its messages."""
        self.process.send_signal(number)
        assert self.process.wait(PATIENCE) == status, self.process.stderr.read()
        self.lines += iter(self.queue.get, None)
        return self.process.stderr.read()


@pytest.fixture
def track(spawn, eigentrack):
    def start(*words, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return Tracking(spawn(eigentrack, "track", *words, **pipes | options))

    return start


def free_port(kind=socket.SOCK_STREAM):
    with socket.socket(type=kind) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def camera(spawn, root, clips):
    """Starts GStreamer's RTSP server, with the Python that Debian's bindings are for."""

    def start(port, *login):
        script = root / "tests/support/rtsp_server.py"
        server = spawn("/usr/bin/python3", script, clips.man, port, *login, stdout=subprocess.PIPE)
        assert server.stdout.readline()
        return server

    return start


@pytest.fixture
def web():
    """Serves the test's folder, and lists what was asked for."""
    servers = []

    def start(certificate=None):
        asked = []

        class Handler(http.server.SimpleHTTPRequestHandler):
            def log_message(self, *_):
                asked.append(getattr(self, "path", None))

        handler = functools.partial(Handler, directory=Path.cwd())
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        server.handle_error = lambda *_: None
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        servers.append(server)
        base = "https://localhost" if certificate else "http://127.0.0.1"
        return SimpleNamespace(url=f"{base}:{server.server_port}", asked=asked)

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def has_face(line):
    return line["faces"]


def test_a_visit_is_announced_once_with_a_snapshot(eigentrack, clips):
    done = eigentrack("track", "-g", clips.gallery, "--events", "--snapshots", "seen", clips.visits)
    appear, named, leave = map(json.loads, done.stdout.splitlines())
    assert [e["event"] for e in (appear, named, leave)] == ["appear", "named", "leave"]
    assert named["name"] == leave["name"] == "Zoë"
    assert 2.5 < leave["time"] < 3.6
    assert abs((datetime.now(UTC) - datetime.fromisoformat(leave["at"])).total_seconds()) < 3600
    assert Path(named["snapshot"]).stat().st_mode & 0o077 == 0
    assert has_face(json.loads(eigentrack("track", named["snapshot"]).stdout))


def test_a_camera_that_freezes_or_dies_is_reopened(track, camera, clips):
    port = free_port()
    url = f"rtsp://127.0.0.1:{port}/camera"
    run = track("-g", clips.gallery, "--events", "-o", "faces.csv", "--timeout", 2, url)
    run.until(event="lost")
    server = camera(port)
    run.until(event="named", name="Zoë")
    server.send_signal(signal.SIGSTOP)
    run.until(event="leave")
    assert "timed out" in run.until(event="lost")["reason"]
    server.kill()
    server.wait()
    server = camera(port)
    run.until(event="back")
    run.until(event="named", name="Zoë")
    server.kill()
    run.until(event="lost")
    run.stop()
    with Path("faces.csv").open() as text:
        rows = list(csv.DictReader(text))
    for column in "frame", "time", "track":
        values = [float(row[column]) for row in rows]
        assert values == sorted(values) and values[0] < values[-1]


def test_cameras_share_strangers_and_a_dead_one_holds_up_none(track, camera):
    port = free_port()
    camera(port)
    with socket.create_server(("127.0.0.1", 0)) as mute:
        urls = [f"rtsp://127.0.0.1:{port}/camera", f"rtsp://localhost:{port}/camera"]
        run = track("--timeout", 600, f"rtsp://127.0.0.1:{mute.getsockname()[1]}/", *urls)
        lines = [
            run.until(lambda line: line["time"] > 2 and has_face(line), source=u) for u in urls
        ]
        assert len({line["faces"][0]["person"] for line in lines}) == 1
        run.stop(signal.SIGTERM)


def test_the_gallery_is_followed(track, eigentrack, ffmpeg, media):
    # One unbroken track: where tracks end, visits overlap and the events' order varies.
    ffmpeg("-loop", 1, "-r", 10, "-i", media.hopper, "-s", "256x300", "-t", 1, *H264, "once.mp4")
    ffmpeg("-stream_loop", 399, "-i", "once.mp4", "-c", "copy", "still.mp4")
    eigentrack("enroll", "-g", "people.db", "--name", "Eileen", media.astronaut)
    run = track("-g", "people.db", "--events", "still.mp4")
    run.until(event="appear", name=None)
    eigentrack("enroll", "-g", "people.db", "--name", "Grace", media.hopper)
    run.until(event="named", name="Grace")
    eigentrack("forget", "-g", "people.db", "Grace")
    run.until(event="leave", name="Grace")
    run.until(event="appear", name=None)
    run.stop()


@pytest.mark.parametrize("given", ["typed", "environment", "file"])
def test_a_password_works_and_is_never_shown(track, camera, given):
    port = free_port()
    camera(port, "admin", PASSWORD)
    url = f"rtsp://admin:{PASSWORD}@127.0.0.1:{port}/camera"
    Path("cameras").write_text(f"\ufeff# the door\r\n {url} \r\n")
    words = {
        "typed": [url],
        "environment": [url.replace(f":{PASSWORD}", "")],
        "file": ["--inputs-from", "cameras"],
    }[given]
    secret = {"EIGENTRACK_PASSWORD": PASSWORD} if given == "environment" else {}
    run = track("-v", "-o", "-", "-o", "faces.csv", *words, env=os.environ | secret)
    assert run.until(has_face)["source"].endswith(f"@127.0.0.1:{port}/camera")
    assert "s3cr" not in run.stop() + str(run.lines) + Path("faces.csv").read_text()


def test_a_wrong_password_is_not_tried_again(eigentrack, camera):
    port = free_port()
    camera(port, "admin", PASSWORD)
    done = eigentrack("track", f"rtsp://admin:guess@127.0.0.1:{port}/camera?token=guess", status=1)
    assert "password" in done.stderr and "guess" not in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("protocol", ["mjpeg", "srt", "udp"])
def test_protocols_are_live_by_themselves(track, spawn, ffmpeg, clips, protocol, sanitizer):
    if protocol == "srt" and "srt" not in ffmpeg("-protocols").stdout.split():
        assert "built without" in track("--events", "srt://127.0.0.1:9").process.stderr.read()
        pytest.skip("this FFmpeg has no SRT")
    if (protocol, sanitizer) == ("udp", "thread"):
        pytest.skip("FFmpeg cancels its UDP thread inside recv, which ThreadSanitizer aborts on")
    where = (
        f"127.0.0.1:{free_port(socket.SOCK_STREAM if protocol == 'mjpeg' else socket.SOCK_DGRAM)}"
    )
    url = f"{'http' if protocol == 'mjpeg' else protocol}://{where}"
    serve = {
        "mjpeg": ["-q:v", 4, "-f", "mpjpeg", "-listen", 1, url],
        "srt": ["-c", "copy", "-f", "mpegts", f"{url}?mode=listener"],
        "udp": ["-c", "copy", "-f", "mpegts", url],
    }[protocol]
    server = spawn("ffmpeg", "-v", "quiet", "-re", "-i", clips.man, *serve)
    run = track("--events", "--timeout", 2, url)
    run.until(event="appear")
    server.kill()
    run.until(event="lost")
    run.stop()


def test_hls_is_played_out_and_certificates_are_checked(eigentrack, ffmpeg, web, clips):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out ca.pem"
    subprocess.run(["openssl", *request.split()], check=True, capture_output=True)
    Path("both.pem").write_text(Path("key.pem").read_text() + Path("ca.pem").read_text())
    secure, plain = web("both.pem"), web()
    hls = ["-t", 1, "-c", "copy", "-hls_time", 0.5, "-hls_base_url", f"{secure.url}/"]
    ffmpeg("-i", clips.man, *hls, "list.m3u8")
    for server in secure, plain:
        eigentrack("track", "--no-reconnect", f"{server.url}/list.m3u8", status=1)
    assert not secure.asked
    for trust in ["--ca-file", "ca.pem"], ["--insecure"]:
        lines = eigentrack("track", *trust, f"{secure.url}/list.m3u8").stdout.splitlines()
        assert json.loads(lines[-1])["frame"] == 14


def test_a_local_file_never_opens_the_network(eigentrack, web):
    server = web()
    segment = f"{server.url}/a.ts"
    Path("a.m3u8").write_text(
        f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{segment}\n#EXT-X-ENDLIST\n"
    )
    Path("b.mp4").write_text(f"ffconcat version 1.0\nfile '{segment}'\n")
    for name in "a.m3u8", "b.mp4":
        assert name in eigentrack("track", name, status=1).stderr
    assert not server.asked


def test_a_file_on_the_web_is_not_live(eigentrack, ffmpeg, ffprobe, web, media):
    ffmpeg("-i", media.carphone, "-frames:v", 20, "clip.mp4")
    eigentrack("track", "-o", "out.mp4", "-o", "report.html", f"{web().url}/clip.mp4")
    assert (
        ffprobe("-show_entries", "stream=nb_frames", "-of", "csv=p=0", "out.mp4").stdout == "20\n"
    )


def test_an_unknown_device_is_named_as_the_cause(eigentrack):
    done = eigentrack("track", "--input-format", "telescope", "lens=1", status=2)
    assert "no input format 'telescope'" in done.stderr


def test_a_device_goes_through_libavdevice(track, clips):
    run = track("--live", "--input-format", "lavfi", f"movie={clips.man},realtime")
    run.until(has_face)
    run.stop()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_raw_frames_are_answered_at_once_and_a_signal_leaves_whole_files(
    track, ffmpeg, ffprobe, clips, number
):
    frame = ffmpeg(
        "-i", clips.man, "-frames:v", 1, "-pix_fmt", "bgr24", "-f", "rawvideo", "-", text=False
    ).stdout
    raw = ["--input-format", "rawvideo", "--size", "320x240", "--pixel-format", "bgr24"]
    outputs = ["-o", "-", "-o", "out.mp4", "-o", "out.mkv"]
    run = track("--live", *raw, "--rate", 10, *outputs, "-", stdin=subprocess.PIPE)
    for n in range(5):
        run.process.stdin.buffer.write(frame)
        run.process.stdin.flush()
        run.until(frame=n, time=n / 10)
    assert has_face(run.lines[-1])
    run.stop(number)
    for video in "out.mp4", "out.mkv":
        count = ffprobe(
            "-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0", video
        )
        assert (count.stdout, count.stderr) == ("5\n", "")


def test_the_oldest_frames_are_dropped_and_counted(spawn, eigentrack):
    frames = b"YUV4MPEG2 W64 H64 F30:1 Cmono\n" + (b"FRAME\n" + bytes(64 * 64)) * 5000
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = spawn(eigentrack, "track", "--live", "-", **pipes)
    fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 4096)
    process.stdin.write(frames)  # nobody reads the answers meanwhile
    lines, messages = process.communicate(timeout=PATIENCE)
    numbers = [json.loads(line)["frame"] for line in lines.splitlines()]
    assert numbers == sorted(numbers) and numbers[-1] == 4999 and len(numbers) < 1000
    assert f"{len(numbers)} frames answered, {5000 - len(numbers)} dropped" in messages.decode()


@pytest.mark.parametrize("option", ["--events", "--preview"])
def test_a_closed_pipe_ends_it(spawn, eigentrack, camera, option):
    port = free_port()
    camera(port)
    url = f"rtsp://127.0.0.1:{port}/camera"
    process = spawn(eigentrack, "track", option, url, stdout=subprocess.PIPE)
    assert process.stdout.readline().startswith((b'{"event"', b"YUV4MPEG2 W320 H240"))
    process.stdout.close()
    assert process.wait(PATIENCE) == 0


def test_a_signal_ends_it_while_nobody_reads(spawn, eigentrack, clips):
    process = spawn(
        eigentrack, "track", "--preview", "-o", "out.mp4", clips.man, stdout=subprocess.PIPE
    )
    assert process.stdout.readline()
    time.sleep(1)  # the pipe fills
    process.terminate()
    assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize("mode", [["--live"], []])
def test_regions_are_ignored(eigentrack, clips, mode):
    Path("other.mp4").symlink_to(clips.man)
    done = eigentrack(
        "track", *mode, "--end", 1, "--ignore", "2:0,0,320,240", clips.man, "other.mp4"
    )
    lines = [*map(json.loads, done.stdout.splitlines())]
    assert len({line["source"] for line in lines}) == 2
    assert {line["source"] for line in lines if has_face(line)} == {str(clips.man)}


@pytest.mark.parametrize(
    "words",
    [
        ["track", "--live", "-o", "report.html"],
        ["track", "--snapshots", "seen"],
        ["track", "--ignore", "1,2,3"],
        ["track", "--ignore", "2:1,2,3,4"],
        ["redact", "-o", "out.mp4", "-o", "events:-"],
    ],
)
def test_what_cannot_be_live_is_refused(eigentrack, clips, words):
    assert eigentrack(*words, clips.man, status=2).stderr
    assert not list(Path().iterdir())

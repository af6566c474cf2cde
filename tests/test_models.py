"""eigentrack models, against a hub on loopback. test_models.c has the downloads that succeed."""

import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

DETECTOR = "face_detection_yunet_2023mar.onnx"
ON_HUB = f"opencv/face_detection_yunet/resolve/3cc26e7f1014a5ee5d74a42acee58bafc9d0a310/{DETECTOR}"


@pytest.fixture
def models(eigentrack):
    """Runs the subcommand, which must fail in one line, with the folder hub/ as its hub."""
    handler = partial(SimpleHTTPRequestHandler, directory="hub")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}", "no_proxy": "*"}

        def run(*arguments):
            done = eigentrack("models", "--models", "nets", *arguments, env=env, status=1)
            (line,) = done.stderr.splitlines()
            return line

        yield run
        server.shutdown()


def write(path, text):
    path.parent.mkdir(parents=True)
    path.write_text(text)


def test_a_refusal_names_the_net(models):
    line = models()
    assert DETECTOR in line and "404" in line
    assert not list(Path("nets").iterdir())


def test_a_forged_net_is_not_kept(models):
    write(Path("hub", ON_HUB), "forged")
    assert "checksum" in models()
    assert not list(Path("nets").iterdir())


def test_checking_changes_nothing(models):
    assert f"nets/{DETECTOR} is missing" in models("--check")
    assert not Path("nets").exists()


def test_a_users_own_net_is_replaced_only_by_force_and_only_by_the_real_one(models):
    write(Path("nets", DETECTOR), "mine")
    assert "--force" in models()
    assert "404" in models("--force")
    assert Path("nets", DETECTOR).read_text() == "mine"

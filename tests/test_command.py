"""What all subcommands share: help, wrong usage, messages and exit statuses."""

import os
import pty
import re
from pathlib import Path

import pytest


def test_every_subcommand_has_help_with_examples(eigentrack):
    overview = eigentrack("--help").stdout
    commands = re.findall(r"^  (\w+)", overview.split("Commands:")[1].split("\n\n")[0], re.M)
    assert {"enroll", "track", "redact", "people"} <= set(commands)
    for command in commands:
        text = eigentrack(command, "--help").stdout
        assert f"eigentrack {command}" in text.split("Examples:")[1]
        assert eigentrack("help", command).stdout == text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("enrole", "unknown command 'enrole'"),
        ("people", "--gallery GALLERY is missing"),
        ("people -g", "--gallery needs a value"),
        ("people -g a -g b", "--gallery is given twice"),
        ("people -g a --json=yes", "--json takes no value"),
        ("people -g a --colour", "unknown option '--colour'"),
        ("people -g a -xq", "unknown option '-x'"),
        ("people -g a b", "unexpected argument 'b'"),
        ("rename -g a b", "NAME NEW_NAME"),
        ("eval -g a b --engine deep", "neural or classic"),
        ("eval -g a b --threads 1.5", "whole number"),
        ("eval -g a b --false-names 5", "not '5'"),
        ("eval -g a b --false-names 0,01", "not '0,01'"),
        ("eval -g a b --false-names nan", "not 'nan'"),
        ("track a --start 1:75", "not '1:75'"),
        ("track a --start -1", "not '-1'"),
    ],
)
def test_wrong_usage_gets_one_line(eigentrack, line, cause):
    done = eigentrack(*line.split(), status=2)
    (message,) = done.stderr.splitlines()
    assert cause in message
    assert not done.stdout


def test_a_file_name_cannot_steer_the_terminal(eigentrack):
    assert "a?[2J?b" in eigentrack("people", "-g", "a\033[2J\nb", status=1).stderr


def test_a_failed_write_to_standard_output_is_an_error(eigentrack):
    with Path("/dev/full").open("w") as full:
        assert "No space" in eigentrack("--version", stdout=full, status=1).stderr


def test_progress_is_drawn_on_a_terminal_alone(eigentrack, media):
    enroll = ("enroll", "-g", "g.db", "--engine", "classic", "--name", "A", media.hopper)
    screen, terminal = pty.openpty()
    eigentrack(*enroll, stderr=terminal)
    assert b"0% [" in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert "%" not in eigentrack(*enroll).stderr
    assert not eigentrack(*enroll, "--quiet").stderr

"""What `make install` and `make deb` give works without the checkout."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def files(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


@pytest.fixture(scope="module")
def make(root, eigentrack, sanitizer):
    if sanitizer:
        pytest.skip("sanitized builds are not installed")
    build = eigentrack.path.parent
    build = build.relative_to(root) if build.is_relative_to(root) else build
    return lambda *arguments: output("make", "-C", root, f"BUILD={build}", *arguments)


@pytest.fixture(scope="module")
def prefix(make, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    make("install", f"PREFIX={folder}")
    return folder


@pytest.fixture
def assert_works(program, root, media):
    def check(prefix):
        installed = prefix / "bin/eigentrack"
        ours = re.findall(r"lib(?:eigentrack|openvino|tbb)\S* => (\S+)", output("ldd", installed))
        bundled = any(prefix.rglob("libopenvino_c.so*"))
        assert all(Path(path).is_relative_to(prefix) for path in ours[: None if bundled else 1])
        for path in files(prefix / "bin") + list(prefix.rglob("libeigentrack.so")):
            assert str(root) not in output("readelf", "-d", path).partition("runpath")[2]

        program(installed)("enroll", "-g", "people.db", "--name", "Pilot", media.astronaut)
        answer = program(installed)("track", "-g", "people.db", media.astronaut).stdout
        assert [face["name"] for face in json.loads(answer)["faces"]] == ["Pilot"]

    return check


def test_the_installed_command_enrols_and_tracks(prefix, assert_works):
    assert_works(prefix)


def test_the_library_exports_its_headers_functions_and_nothing_else(prefix):
    library = prefix / "lib/libeigentrack.so"
    headers = "".join(path.read_text() for path in files(prefix / "include"))
    declared = set(re.findall(r"^ET_API [^(]*?(\w+)\(", headers, re.MULTILINE))
    assert set(output("nm", "-Dj", "--defined-only", library).split()) == declared
    assert all(name.startswith("et_") for name in declared)
    assert re.search(r"soname: \[libeigentrack\.so\.\d+\]", output("readelf", "-d", library))


def test_the_umbrella_header_includes_every_other(prefix):
    folder = prefix / "include/eigentrack"
    included = re.findall(r"<eigentrack/(.*)>", (folder / "eigentrack.h").read_text())
    assert {*included, "eigentrack.h"} == {path.name for path in files(folder)}


def compile_against(prefix, source):
    flags = output("pkg-config", "--cflags", "--libs", prefix / "lib/pkgconfig/eigentrack.pc")
    output("cc", "-o", "program", source, *shlex.split(flags))


def test_the_samples_build_with_pkg_config_alone(prefix, root):
    samples = list(root.glob("samples/*.c"))
    assert samples
    for sample in samples:
        compile_against(prefix, sample)


def test_loading_the_library_starts_no_thread(prefix):
    Path("threads.c").write_text("""
        #include <eigentrack/eigentrack.h>
        #include <stdlib.h>
        int main(void) { return !et_version() || system("ls /proc/$PPID/task"); }""")
    compile_against(prefix, "threads.c")
    assert len(output("./program", env={}).split()) == 1


def test_every_subcommand_has_a_manual_page_with_its_options(prefix, eigentrack):
    commands = re.findall(r"^  ([a-z]+)  ", eigentrack("--help").stdout, re.MULTILINE)
    assert "track" in commands
    for command in commands:
        page = (prefix / f"share/man/man1/eigentrack-{command}.1").read_text().replace("\\-", "-")
        assert ".SH EXAMPLES" in page
        assert all(name in page for name in re.findall(r"--\w+", eigentrack(command, "-h").stdout))


def test_uninstalling_removes_our_files_and_no_others(make, prefix, tmp_path):
    shutil.copytree(prefix, "staged/opt", symlinks=True)
    other = Path("staged/opt/lib/libother.so")
    other.touch()
    make("uninstall", f"DESTDIR={tmp_path}/staged", "PREFIX=/opt")
    assert files(Path("staged")) == [other]


@pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="needs Debian")
def test_the_package_enrols_and_tracks(make, eigentrack, assert_works, tmp_path):
    make("deb")
    version = eigentrack("--version").stdout.split()[1]
    (package,) = eigentrack.path.parent.glob(f"eigentrack_{version}_*.deb")
    assert "libavcodec" in output("dpkg-deb", "--field", package, "Depends")
    output("dpkg-deb", "--extract", package, "unpacked")
    assert_works(tmp_path / "unpacked/usr")

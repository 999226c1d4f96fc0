"""Writing loses nothing, and reading takes what editors save."""

import errno
import os
import stat
import subprocess
import sys

import pytest

import threex8 as tx
from threex8._util import files

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "save.3x8"
    path.write_text("old")
    return path


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "Disk full"), KeyboardInterrupt()])
def test_a_failure_leaves_the_old_file_and_nothing_else(old, monkeypatch, step, fault):
    def fail(*_):
        assert old.read_text() == "old"
        raise fault

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(type(fault)) as caught:
        files.write_text(old, "new")
    assert getattr(caught.value, "filename", str(old)) == str(old)
    assert [path.read_text() for path in old.parent.iterdir()] == ["old"]


def test_errors_name_the_file_that_was_asked_for(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        files.write_text(tmp_path / "nowhere" / "save.3x8", "new")
    assert caught.value.filename == str(tmp_path / "nowhere" / "save.3x8")


def test_a_write_protected_file_stays(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # as root may write anything
    with pytest.raises(PermissionError):
        files.write_text(old, "new")
    assert old.read_text() == "old"


@posix
def test_links_and_permissions_stay(old):
    old.chmod(0o600)
    link = old.with_name("link")
    link.symlink_to(old)
    files.write_text(link, "new")
    assert link.is_symlink()
    assert (old.read_text(), stat.S_IMODE(old.stat().st_mode)) == ("new", 0o600)


@posix
def test_a_new_file_is_like_any_other_even_with_the_longest_name(old):
    new = old.with_name("n" * 255)
    files.write_text(new, "ß\n")
    assert (new.read_bytes(), new.stat().st_mode) == (b"\xc3\x9f\n", old.stat().st_mode)


def refusals(monkeypatch, count, winerror):
    """Have `os.replace` refused so many times, and return the list of the pauses that follow."""
    replace = os.replace
    pauses = []

    def refuse(source, target):
        if len(pauses) >= count:
            return replace(source, target)
        error = PermissionError(errno.EACCES, "Access is denied")
        error.winerror = winerror
        raise error

    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(files.time, "sleep", pauses.append)
    return pauses


@pytest.mark.parametrize("winerror", [5, 32, 33])
def test_a_file_that_windows_finds_in_use_is_replaced_once_it_is_free(old, monkeypatch, winerror):
    pauses = refusals(monkeypatch, 3, winerror)
    files.write_text(old, "new")
    assert (old.read_text(), len(pauses), list(old.parent.iterdir())) == ("new", 3, [old])


@pytest.mark.parametrize(("winerror", "seconds"), [(32, 2), (None, 0)])
def test_a_lasting_refusal_is_reported_and_loses_nothing(old, monkeypatch, winerror, seconds):
    pauses = refusals(monkeypatch, 1000, winerror)
    with pytest.raises(PermissionError, match=r"save\.3x8"):
        files.write_text(old, "new")
    assert (old.read_text(), round(sum(pauses)), list(old.parent.iterdir())) == (
        "old",
        seconds,
        [old],
    )


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        files.write_text(tmp_path / "pipe", "new")
        assert reader.read() == "new"


@pytest.mark.parametrize("path", ["", "a\0b"])
def test_what_is_no_files_name(path):
    with pytest.raises(tx.InvalidValueError):
        files.write_text(path, "new")


def test_windows_1252_that_looks_like_utf8_in_one_place(old):
    old.write_bytes("„Spaß“\r\n".encode("windows-1252"))
    assert files.as_text(old.read_bytes(), limit=99) == "„Spaß“\n"


def test_a_large_file_is_not_read_whole(old):
    old.write_text("😀" * 1000, encoding="utf-8")
    assert len(files.as_text(files.read_bytes(old, limit=1000), limit=1000)) == 1000
    assert len(files.read_bytes(old, limit=10)) < 50
    with pytest.raises(tx.FormatError, match="size limit of 10 characters"):
        files.as_text(files.read_bytes(old, limit=10), limit=10)


def python(code, *arguments, **options):
    program = f"import os, sys; from threex8._util import files\n{code}"
    return subprocess.run([sys.executable, "-c", program, *map(str, arguments)], **options)


@posix
@pytest.mark.parametrize(
    ("name", "mode"),
    [("/dev/stdout", "a"), ("/dev/stderr", "w"), ("/dev/fd/1", "w"), ("link", "a")],
)
def test_a_name_of_standard_output_adds_to_the_file_behind_it(tmp_path, name, mode):
    (tmp_path / "link").symlink_to("/dev/stdout")
    with (tmp_path / "log").open(mode) as log:
        print("old", file=log, flush=True)
        code = "print('before'); files.write_text(sys.argv[1], 'new\\n'); print('after')"
        python(code, tmp_path / name, stdout=log, stderr=log, check=True)
    assert (tmp_path / "log").read_text().split() == ["old", "before", "new", "after"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
def test_descriptors_under_proc_keep_what_they_hold(old):
    with old.open("a") as log:
        for process in ("self", "thread-self"):
            files.write_text(f"/proc/{process}/fd/{log.fileno()}", " own")
        python("files.write_text(sys.argv[1], ' other')", f"/proc/{os.getpid()}/fd/{log.fileno()}")
    assert old.read_text() == "old own own other"


@posix
def test_a_descriptor_that_is_open_for_reading_is_not_written(old):
    with old.open() as file, pytest.raises(OSError, match="/dev/fd/"):
        files.write_text(f"/dev/fd/{file.fileno()}", "new")
    assert old.read_text() == "old"


def test_a_killed_writer_leaves_the_old_file_whole(old):
    python("os.fsync = lambda _: os._exit(9); files.write_text(sys.argv[1], 'lost')", old)
    assert old.read_text() == "old"
    files.write_text(old, "new")
    assert old.read_text() == "new"


def test_no_writer_touches_anothers_temporary_file(old, monkeypatch):
    def another_process_writes(_):
        before = set(old.parent.iterdir())
        python("files.write_text(sys.argv[1], 'other')", old.with_name("other"), check=True)
        assert set(old.parent.iterdir()) == before | {old.with_name("other")}

    monkeypatch.setattr(os, "fsync", another_process_writes)
    files.write_text(old, "new")
    assert sorted(path.read_text() for path in old.parent.iterdir()) == ["new", "other"]

"""Nothing is lost, nothing is half written, and the same input gives the same bytes."""

import errno
import gzip
import os
import shlex
import signal
import subprocess
import sys
from dataclasses import replace

import pytest

from lexconv.pipeline.formats import FORMATS, find_format

TABLE = "id,cat,gender\nTag,n,masc\nHund,n,masc\nFrau,n,fem\ngut,a,\n"
LEXCONV = [sys.executable, "-m", "lexconv"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    (tmp_path / "old.json").write_text("earlier")
    return tmp_path


def untouched(folder):
    visible = {file.name: file.read_text() for file in folder.iterdir()}
    return visible == {"in.csv": TABLE, "old.json": "earlier"}


@pytest.mark.parametrize("suffix", ["avm", "tdl", "dtr", "xml", "tsv", "json"])
def test_a_broken_writer_is_caught_and_leaves_no_file(run, folder, monkeypatch, suffix):
    kind = find_format("", suffix, "write")
    broken = replace(kind, write=lambda *given: kind.write(*given).replace(b"fem", b"neut"))
    monkeypatch.setattr(FORMATS[suffix].replace(":", "."), broken)
    result = run("convert", "in.csv", "-o", f"out.{suffix}", "-o", "old.json")
    assert result.exit_code == 2
    assert "Frau: gender is fem in the input, neut in the output" in result.stderr
    assert untouched(folder)


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_an_output_never_replaces_an_input(run, folder, link):
    if link:
        link("in.csv", "other.csv")
    result = run("convert", "in.csv", "-o", "other.csv" if link else "./in.csv")
    assert (result.exit_code, (folder / "in.csv").read_text()) == (2, TABLE)
    assert "never replaces an input" in result.stderr


def test_an_output_never_replaces_an_included_file(run, folder):
    (folder / "top.dtr").write_text("#load 'part.dtr'.\n")
    (folder / "part.dtr").write_text("Tag: <cat> == n.\n")
    assert "never replaces an input" in run("convert", "top.dtr", "-o", "part.dtr").stderr


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_failure_at_the_second_file_leaves_the_first(run, folder, monkeypatch, fault):
    outcomes = iter([None, fault])

    def fsync(_):
        if failure := next(outcomes):
            raise failure

    monkeypatch.setattr(os, "fsync", fsync)
    result = run("convert", "in.csv", "-o", "old.json", "-o", "new.tsv")
    assert result.exit_code == (2 if isinstance(fault, OSError) else 130)
    assert untouched(folder)


def test_a_kill_in_mid_write_leaves_the_earlier_output(folder):
    script = "import os, lexconv; os.fsync = lambda _: os.kill(os.getpid(), 9); "
    script += "lexconv.convert('in.csv', 'old.json')"
    assert subprocess.run([sys.executable, "-c", script], cwd=folder).returncode == -signal.SIGKILL
    assert (folder / "old.json").read_text() == "earlier"


def test_a_closed_pipe_is_quiet(folder):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*LEXCONV, "convert", "in.csv", "-o", "old.json", "-o", "-", "--to", "json"]
    result = subprocess.run(command, cwd=folder, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (result.returncode, result.stderr) == (2, b"")
    assert untouched(folder)


def test_a_replaced_file_keeps_its_permissions_and_its_link(run, folder):
    (folder / "old.json").chmod(0o600)
    os.symlink("old.json", "link.json")
    assert run("convert", "in.csv", "-o", "link.json").exit_code == 0
    assert (folder / "link.json").is_symlink()
    assert (folder / "old.json").stat().st_mode & 0o777 == 0o600


def test_a_gzip_bomb_is_refused(run, folder):
    (folder / "bomb.csv.gz").write_bytes(gzip.compress(bytes(1 << 20)) * 300)
    result = run("convert", "bomb.csv.gz", "-o", "out.json")
    assert result.exit_code == 2
    assert "unpacks to more than the limit" in result.stderr


def test_same_bytes_whatever_the_hash_seed_and_locale(samples, tmp_path):
    suffixes = ["avm", "tdl", "dtr", "xml", "csv.gz", "xlsx", "json", "tex", "html", "dot"]
    written = []
    for seed, locale in (("1", "C"), ("2", "C.UTF-8")):
        outputs = [f"-o{tmp_path / seed / 'out'}.{suffix}" for suffix in suffixes]
        environment = os.environ | {"PYTHONHASHSEED": seed, "LC_ALL": locale}
        command = [*LEXCONV, "convert", samples / "morphs.avm", "--effort", "2", *outputs]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        written.append({file.name: file.read_bytes() for file in (tmp_path / seed).iterdir()})
    assert [name for name in written[0] if written[0][name] != written[1][name]] == []


def shell(folder, line):
    """Runs `lexconv LINE` with the line's redirections."""
    command = f"{shlex.join(LEXCONV)} {line}"
    return subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)


@pytest.mark.parametrize(
    "line",
    [
        "convert in.csv --only gender -o out/../in.csv",
        "convert - --from csv --only gender -o in.csv < in.csv",
        "convert in.csv --to csv >> in.csv",
        "add in.csv - --from csv -o old.json < old.json",
    ],
)
def test_an_input_is_known_by_any_route(folder, line):
    result = shell(folder, line)
    assert result.returncode == 2 and "never replaces an input" in result.stderr
    assert untouched(folder)


def test_a_read_only_file_is_not_replaced(run, folder):
    (folder / "old.json").chmod(0o444)
    result = run("convert", "in.csv", "-o", "new.tsv", "-o", "old.json")
    assert (
        result.exit_code == 2 and "old.json: cannot write: this file is read-only" in result.stderr
    )
    assert untouched(folder)


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("convert - --from csv --to json <&-", 2, "<stdin>: this stream is closed\n"),
        ("convert in.csv --to json >&-", 2, "<stdout>: this stream is closed\n"),
        ("query t.dtr >&-", 2, "<stdout>: this stream is closed\n"),
        ("convert in.csv -o new.tsv 2>&-", 0, ""),
        ("convert missing.csv -o new.tsv 2>&-", 2, ""),
    ],
)
def test_a_closed_standard_stream(folder, line, status, message):
    (folder / "t.dtr").write_text("Tag: <cat> == n. #show <cat>.")
    result = shell(folder, line)
    assert (result.returncode, result.stderr) == (status, message)


def test_the_title_does_not_depend_on_the_locale(folder):
    (folder / "in.csv").rename(folder / "wörter.csv")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*LEXCONV, "convert", "wörter.csv", "--to", "tex"]
    result = subprocess.run(command, cwd=folder, env=os.environ | ascii_only, capture_output=True)
    assert "\\LARGE wörter".encode() in result.stdout

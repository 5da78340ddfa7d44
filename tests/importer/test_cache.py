"""Commands import their traces once, and no trouble with the cache changes an answer."""

import os
import subprocess

import pytest

from harness.tools import BIN, environment, tool
from harness.traces import Trace
from importer.kit import HELPERS, long_trace, sql

CALLS = "select count(*) from nxp_call"


class Cache:
    def __init__(self, folder):
        self.folder, self.env = folder / "imports", {"NEXUS_CACHE_DIR": folder}

    def calls(self, source, **env):
        (calls,), = sql(source, CALLS, env=self.env | env)
        return calls

    def databases(self):
        return sorted(self.folder.glob("*.sqlite"))


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


def write(path, calls):
    return Trace().block("+a 1 - " * calls).end().write(path)


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "in/a.nxtrace", 1).parent


def test_a_second_command_uses_the_first_ones_import(cache, folder):
    tool("nxprof", "report", folder, env=cache.env)
    first, = cache.databases()
    made = first.stat().st_mtime_ns
    assert cache.calls(folder / "../in") == 1
    assert cache.databases() == [first] and first.stat().st_mtime_ns == made
    assert [path.name for path in folder.iterdir()] == ["a.nxtrace"]


def test_files_that_change_grow_come_or_go_are_noticed(cache, folder):
    path, trace = folder / "a.nxtrace", Trace().block("+a 1 - +a 1 -")
    assert cache.calls(folder) == 1 and cache.calls(trace.write(path).parent) == 2
    assert cache.calls(trace.block("+a 1 -").write(path).parent) == 3
    assert cache.calls(write(folder / "sub/b.nxtrace", 4).parents[1]) == 7
    path.unlink()
    assert cache.calls(folder) == 4 and len(cache.databases()) == 1
    (folder / "sub/b.nxtrace").unlink()
    assert "there is no" in tool("nxprof", "report", folder, env=cache.env, status=1).stderr


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(cache, folder):
    path, text = folder / "a.nxtrace", "select self_ticks from nxp_call"
    assert sql(folder, text, env=cache.env) == [(1,)]
    before = path.stat()
    Trace().block("+a 2 -").end().write(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert sql(folder, text, env=cache.env) == [(2,)]


def test_a_bad_file_is_named_by_every_command(cache, folder):
    (folder / "b.nxtrace").write_text("no trace")
    first, second = (tool("nxprof", "report", folder, env=cache.env, status=1)
                     for _ in range(2))
    assert first.stderr.count("b.nxtrace") == 1 and len(cache.databases()) == 1
    assert (first.stdout, first.stderr) == (second.stdout, second.stderr)


@pytest.mark.parametrize("damage", [
    lambda data: b"", lambda data: data[:len(data) // 2], lambda data: bytes(len(data)),
    lambda data: data.replace(b"app.exe", b"bad.exe")])
def test_a_damaged_cache_is_made_again(cache, folder, damage):
    cache.calls(folder)
    path, = cache.databases()
    before = path.stat()
    path.write_bytes(damage(path.read_bytes()))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert sql(folder, "select name from nxp_module", env=cache.env) == [("app.exe",)]
    assert len(cache.databases()) == 1


def test_a_cache_that_cannot_be_made_is_done_without(cache, folder):
    cache.folder.parent.write_text("a file, where the folder should be")
    assert cache.calls(folder) == 1


def test_a_full_disk_leaves_nothing_behind(cache, tmp_path):
    trace = long_trace(tmp_path / "a.nxtrace", 300_000)
    assert cache.calls(trace, LD_PRELOAD=HELPERS / "libfull_disk.so", FREE_BYTES=10**6) == 300_000
    assert [path.suffix for path in cache.folder.iterdir()] == [".lock"]


def test_commands_at_once_share_one_import(cache, tmp_path):
    trace = long_trace(tmp_path / "a.nxtrace", 500_000)
    commands = [subprocess.Popen(
        [BIN / "nxprof", "sql", trace, "select file, sum(calls) from pragma_database_list,"
         " nxp_block where seq = 0", "--format", "csv"], env=environment(cache.env),
        stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = {command.communicate()[0] for command in commands}
    assert outputs == {f"file,sum(calls)\n{cache.databases()[0]},500000\n"}


def test_the_bound_pushes_out_the_least_recently_used(cache, tmp_path):
    names = [write(tmp_path / f"{number}.nxtrace", 1) for number in range(9)]
    cache.folder.mkdir(parents=True)
    (cache.folder / "mine.sqlite3").write_text("not the cache's")
    for name in names:
        cache.calls(names[0], NEXUS_CACHE_MB=1)
        cache.calls(name, NEXUS_CACHE_MB=1)
    kept = {lock.read_text() for lock in cache.folder.glob("*.lock")}
    assert {str(names[0]), str(names[-1])} <= kept and str(names[1]) not in kept
    assert sum(path.stat().st_size for path in cache.databases()) <= 2**20
    assert (cache.folder / "mine.sqlite3").exists()


def test_an_input_that_is_gone_leaves_the_cache(cache, folder, tmp_path):
    gone = write(tmp_path / "gone.nxtrace", 2)
    cache.calls(gone)
    gone.unlink()
    assert cache.calls(folder) == 1 and len(cache.databases()) == 1


def test_it_can_be_turned_off(cache, folder):
    assert cache.calls(folder, NEXUS_CACHE_MB=0) == 1 and not cache.folder.exists()

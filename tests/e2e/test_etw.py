"""What the runtime hands to ETW, as a recorder in its place sees it."""

import hashlib
import json
import uuid
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import tracelogging
from harness.capture import import_traces, messages, traces_in
from harness.program import Toolchain
from harness.tools import ROOT, STAGE, wine

HERE = Path(__file__).parent
PROVIDER = uuid.UUID("de2f1a56-2c89-5a70-b613-46b2b6aa2d58")
# Longer than a run may take, and shorter than the step that the slow call gives this clock.
THRESHOLD = {"NEXUS_PROFILE_CLOCK": "qpc", "NEXUS_PROFILE_ETW_US": 200_000_000}


def number(text):
    return int.from_bytes(bytes.fromhex(text), "little")


class Recording:
    def __init__(self, image, folder, *arguments, **env):
        folder.mkdir()
        result = wine(image, *arguments, cwd=folder, env={**THRESHOLD, **env}, timeout=60)
        assert not messages(result)
        self.folder = folder
        self.calls = list(map(json.loads, result.stdout.splitlines()))
        self.thread, self.before, self.after, self.frequency = self.calls.pop()[1:]
        assert {number(call[1]) for call in self.calls} == {0x4E58}
        self.events, self.writers = [], {}
        for _, _, thread, descriptor, *words in (c for c in self.calls if c[0] == "write"):
            pieces = list(zip(map(number, words[::2]), map(bytes.fromhex, words[1::2])))
            self.events.append(tracelogging.decode(bytes.fromhex(descriptor), pieces))
            self.writers[self.events[-1].name] = number(thread)
        assert all(event.provider == "NexusProfiler" for event in self.events)

    def names(self):
        return [event.name for event in self.events]

    def fields(self, name):
        event, = (event for event in self.events if event.name == name)
        return event.fields


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("etw") / "prögram"
    Toolchain().image(folder / "alpha.dll", [HERE / "cases/parts/alpha.c"], profile=True)
    return Toolchain().image(folder / "recorder.exe", [HERE / "programs/etw_recorder.c"],
                             profile=True)


@pytest.fixture
def record(image, tmp_path):
    return lambda *arguments, **env: Recording(image, tmp_path / "tråces", *arguments, **env)


def test_it_registers_and_is_silent_without_a_session(record):
    (register, *_, guid), (information, *_, kind, traits) = record(ETW_SESSION="never").calls
    assert (register, information) == ("register", "information")
    assert uuid.UUID(bytes_le=bytes.fromhex(guid)) == PROVIDER
    assert number(kind) == 2  # EventProviderSetTraits
    assert tracelogging.provider_name(bytes.fromhex(traits)) == "NexusProfiler"


def test_the_guid_is_the_hash_of_the_name_and_stands_in_the_docs_and_the_profile():
    namespace = bytes.fromhex("482C2DB2C39047C887F81A15BFC130FB")
    digest = bytearray(hashlib.sha1(namespace + "NEXUSPROFILER".encode("utf-16-be")).digest()[:16])
    digest[7] = digest[7] & 0x0F | 0x50
    assert uuid.UUID(bytes_le=bytes(digest)) == PROVIDER
    assert str(PROVIDER) in (ROOT / "docs/etw.md").read_text()
    profile = ElementTree.parse(STAGE / "share/nxprof/nxprof.wprp")
    provider, = profile.iter("EventProvider")
    assert provider.get("Name") == str(PROVIDER)
    assert {use.get("Value") for use in profile.iter("EventProviderId")} == {provider.get("Id")}


def test_a_session_sees_the_whole_capture(record):
    recording = record("await", ETW_SESSION="early")
    assert [(e.name, e.level, e.opcode, e.keyword) for e in recording.events] == [
        ("CaptureRundown", 4, 3, 1), ("ModuleRundown", 4, 3, 2), ("CaptureStart", 4, 1, 1),
        ("ModuleLoad", 4, 0, 2), ("ModuleUnload", 4, 0, 2), ("LongCall", 5, 0, 8),
        ("CaptureStop", 4, 2, 1)]
    trace, = traces_in(recording.folder)
    path = f"Z:{trace}".replace("/", "\\")
    assert recording.fields("CaptureStart") == {"File": path, "Mode": 0, "Active": 1}
    assert recording.fields("CaptureStop") == {"File": path, "Mode": 0, "Active": 0}

    profile = import_traces(recording.folder)
    (path, address), = profile.rows(
        "select image_path, load_address_hex from nxp_module where name = 'alpha.dll'")
    loaded = recording.fields("ModuleLoad")
    assert "prögram" in path and loaded == recording.fields("ModuleUnload")
    assert (loaded["Path"], loaded["LoadAddress"]) == (path, int(address, 16))
    assert loaded["Size"] >= 4096
    assert recording.fields("LongCall")["Name"] == "slow"
    assert recording.writers["LongCall"] != recording.thread


@pytest.mark.parametrize("clock", ["tsc", "qpc"])
def test_a_long_call_has_the_figures_of_the_trace(record, clock):
    recording = record(ETW_SESSION="early", NEXUS_PROFILE_CLOCK=clock, NEXUS_PROFILE_ETW_US=20_000)
    (stable_id, start_qpc, seconds), = import_traces(recording.folder).rows(
        "select stable_id_hex, start_qpc, inclusive_seconds from v_nxp_calls where name = 'slow'")
    call, = (event.fields for event in recording.events if event.fields.get("Name") == "slow")
    assert (call["StableId"], call["ThreadId"]) == (int(stable_id, 16), recording.thread)
    assert call["DurationNs"] / 1e9 == pytest.approx(seconds, rel=0.01)
    assert abs(call["StartQpc"] - start_qpc) < recording.frequency / 10_000


def test_a_late_session_gets_a_rundown(record):
    recording = record(ETW_SESSION="late")
    assert recording.names()[:2] == ["CaptureRundown", "ModuleRundown"]
    assert "CaptureStart" not in recording.names()
    assert recording.fields("CaptureRundown") == {**recording.fields("CaptureStop"), "Active": 1}
    assert recording.fields("ModuleRundown")["Path"].endswith("\\recorder.exe")


def test_nothing_follows_the_end_of_the_session(record):
    assert record("disabled", ETW_SESSION="late").names() == ["CaptureRundown", "ModuleRundown"]


def test_keywords_choose_the_events(record):
    assert record(ETW_SESSION="early", ETW_KEYWORDS=2).names() == [
        "ModuleRundown", "ModuleLoad", "ModuleUnload"]


def test_a_longer_threshold_leaves_the_call_out(record):
    names = record(ETW_SESSION="early", NEXUS_PROFILE_ETW_US=400_000_000).names()
    assert "CaptureStop" in names and "LongCall" not in names


def test_the_warning_level_gets_only_the_losses(record):
    recording = record("until_a_loss", ETW_SESSION="early", ETW_LEVEL=3,
                       NEXUS_PROFILE_STOP="discard")
    lost = import_traces(recording.folder).value("lost()")
    assert recording.names() == ["Loss"]
    assert recording.fields("Loss") == {"Events": lost, "Total": lost}


def test_a_snapshot_names_its_file(record):
    recording = record(ETW_SESSION="early", NEXUS_PROFILE_MODE="flight")
    trace, = traces_in(recording.folder)
    assert recording.fields("CaptureStart") == {"File": "", "Mode": 2, "Active": 1}
    assert recording.fields("Snapshot")["File"].endswith(f"\\{trace.name}")

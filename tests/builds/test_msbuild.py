"""nxprof.props under a real MSBuild. Microsoft's C++ targets exist only on Windows, so
programs/sample.vcxproj stands in for them."""

import shutil

import pytest

from builds.workspace import TREE
from harness.conda import fetched
from harness.tools import STAGE

pytestmark = pytest.mark.conda


@pytest.fixture
def msbuild(here):
    dotnet = fetched("dotnet/lib/dotnet/dotnet")
    prefix = here / "nxprof (ü)"
    shutil.copytree(STAGE, prefix, ignore=shutil.ignore_patterns("Nexus*", "*.exe"))
    (prefix / "bin/nxcl.exe").symlink_to("nxcl")
    here.script("my llvm/bin/clang-cl.exe", 'exec clang-19 --driver-mode=cl "$@"')
    here.write("helper.c", "#include <nxprof.h>\n#ifndef OWN_OPTION\n#error\n#endif\n"
               + (here / "helper.c").read_text())
    env = {"NEXUS_CLANG": "not-this-one", "DOTNET_CLI_HOME": here.folder, "DOTNET_NOLOGO": 1,
           "DOTNET_CLI_TELEMETRY_OPTOUT": 1, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": 1,
           "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": 1, "DOTNET_GENERATE_ASPNET_CERTIFICATE": 0}

    def build(**changes):
        properties = {"Sheet": prefix / "share/nxprof/nxprof.props", "Place": "sheets",
                      "LLVMInstallDir": here / "my llvm", "PlatformToolset": "ClangCL",
                      "Platform": "x64", **changes}
        return here.run(f"'{dotnet}' msbuild sample.vcxproj -nodeReuse:false -verbosity:normal",
                        *(f"-p:{name}={value}" for name, value in properties.items()),
                        env=env).stdout
    return build


@pytest.mark.parametrize("place", ["first", "sheets"])
def test_it_turns_profiling_on_wherever_it_is_imported(here, msbuild, place):
    log = msbuild(Place=place, NexusProfileFlags="-profile-exclude=unused")
    assert "warning" not in log and "/build-id" in log
    assert here.instrumented() == ["helper", "local", "local", "main"]
    here.capture().check_tree(TREE)


def test_it_can_be_turned_off(here, msbuild):
    assert "warning" not in msbuild(NexusProfile="false")
    assert b".nxprof" not in (here / "a.exe").read_bytes()


def test_another_toolset_gets_a_warning_and_can_still_link_the_runtime(here, msbuild):
    log = msbuild(PlatformToolset="v143", LinkToolExe="link.exe")
    assert "sample is not profiled: that needs the ClangCL toolset and x64, and it has v143" in log
    assert "/OPT:NOICF" in log and "nxprof.lib" in log
    assert b".nxprof" not in (here / "a.exe").read_bytes()

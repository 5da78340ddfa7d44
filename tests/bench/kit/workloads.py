"""The programs that are measured, and their builds.

Each has its main renamed, and is linked with programs/timer_*.c, which times it from inside.
"""

import dataclasses
import functools
import random
from collections.abc import Callable
from pathlib import Path

from harness import projects
from harness.cache import cached
from harness.program import Toolchain
from harness.tools import ROOT, run

PROGRAMS = Path(__file__).parents[1] / "programs"
TOOLCHAIN = Toolchain("-O2")
TIMER = projects.Project("bench-timer", (PROGRAMS / "timer_win64.c",))
EMPTY_CALLS = 20_000_000
LINK_ORDERS = 4


@dataclasses.dataclass(frozen=True)
class Workload:
    find: Callable[[], projects.Project]
    arguments: tuple = ()
    says: str = ""  # part of its output

    def project(self):
        project = self.find()
        return projects.Project(f"bench-{project.name}", project.sources,
                                (*project.flags, "-Dmain=workload_main"))


def bundled(name, *arguments, says=""):
    source = PROGRAMS / name
    return Workload(lambda: projects.Project(source.stem, (source,)), arguments, says)


def box2d():
    package = projects.source_package("box2d")
    sources = PROGRAMS / "pyramids.cpp", *sorted(package.glob("src/*/*.cpp"))
    return projects.Project("box2d", sources,
                            (f"-I{package / 'include'}", f"-I{package / 'src'}", "-DNDEBUG"))


WORKLOADS = {
    "empty": bundled("empty.c", EMPTY_CALLS),
    "lua": Workload(projects.lua, (ROOT / "docs/examples/mixed.lua",), "681204\t44191\t35"),
    "sqlite": Workload(projects.speedtest1, ("--size", "20", "--memdb"), "TOTAL"),
    "cpp": bundled("orders.cpp", says="rejected"),
}

BOX2D = Workload(box2d, (600,), "bodies")
BUSY = bundled("busy.c")


def busy(threads, calls):
    """That many threads share that many empty calls."""
    return dataclasses.replace(BUSY, arguments=(threads, calls // threads))


def build_win64(workload, folder, profile):
    return workload.project().build(folder, TOOLCHAIN, profile, TIMER.objects(TOOLCHAIN, profile))


def link_in_order(workload, folder, profile, seed):
    """The same objects in a random order, behind some padding, so that the code lies elsewhere."""
    chance = random.Random(seed)
    project = workload.project()
    objects = [*project.objects(TOOLCHAIN, profile), *TIMER.objects(TOOLCHAIN, profile)]
    chance.shuffle(objects)
    padding = folder / "padding.s"
    padding.write_text(f".text\n.fill {64 * chance.randrange(64) + 16 * (seed % 4)},1,0xCC\n")
    TOOLCHAIN.run(padding, *objects, "-o", folder / f"{project.name}.exe", profile=profile,
                  cxx=project.cxx)
    return folder / f"{project.name}.exe"


def write_multiarch_header(folder):
    """Debian's Lua wants this on Linux."""
    (folder / "lua5.4-deb-multiarch.h").write_text('#define DEB_HOST_MULTIARCH "none"\n')


def build_linux(workload, folder, for_uftrace):
    project = workload.project()
    include = cached("lua-multiarch", [], write_multiarch_header)
    compiler = ["clang++-19" if project.cxx else "clang-19", "-O2", f"-I{include}"]
    objects = project.compile(
        "linux-uftrace" if for_uftrace else "linux-plain", compiler,
        lambda *arguments: run(*compiler, *(["-pg"] if for_uftrace else []), "-c", *arguments))
    folder.mkdir(parents=True, exist_ok=True)
    run(*compiler, *objects, "-x", "c", PROGRAMS / "timer_linux.c", "-lm", "-pthread", "-o",
        folder / project.name)
    return folder / project.name


BUILDS = {
    "plain": lambda workload, folder: build_win64(workload, folder, False),
    "profiled": lambda workload, folder: build_win64(workload, folder, True),
    "linux": lambda workload, folder: build_linux(workload, folder, False),
    "uftrace": lambda workload, folder: build_linux(workload, folder, True),
    **{f"{build} {seed}": functools.partial(link_in_order, profile=build == "profiled", seed=seed)
       for build in ("plain", "profiled") for seed in range(LINK_ORDERS)},
}

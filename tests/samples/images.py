"""Real images for made-up samples: their build ids, and the addresses of their code."""

import re
import struct
from pathlib import Path

from harness.program import Toolchain
from harness.samples import Samples
from harness.tools import run

PROGRAMS = Path(__file__).with_name("programs")
MINGW, MSVC = Toolchain("-O2"), Toolchain("-O2", "msvc")
BASE = 0x140000000


def nxp_hash(seed, data):
    """That of nxp_hash.h."""
    def mix(state, word):
        state = (state ^ word) * 0x9E3779B97F4A7C15 % 2**64
        return state ^ state >> 32

    state = mix((seed + 0x6E7870726F66) % 2**64, len(data))
    for at in range(0, len(data) + 1, 8):
        state = mix(state, int.from_bytes(data[at:at + 8], "little"))
    return mix(state, 0)


def build_id(image):
    data = image.read_bytes()
    header, = struct.unpack_from("<I", data, 0x3c)
    count, stamp, optional = struct.unpack_from("<2xHI8xH", data, header + 4)
    size, = struct.unpack_from("<I", data, header + 24 + 56)
    sections = [struct.unpack_from("<8sI8xI", data, header + 24 + optional + 40 * index)
                for index in range(count)]
    table = b"".join(data[at:at + length] for name, length, at in sections if name == b".nxprof\0")
    guid = data.partition(b"RSDS")[2][:16]
    return nxp_hash(nxp_hash(stamp << 32 | size, guid), table)


def build(folder, source, *flags, toolchain=MINGW, profile=False):
    """Links folder/app.exe, with a map of its symbols beside it."""
    folder.mkdir(parents=True, exist_ok=True)
    option = "-map:" if toolchain.abi == "msvc" else "-Xlink=-map:"
    toolchain.run(PROGRAMS / source, *flags, f"-Wl,{option}app.map", "-o", "app.exe", cwd=folder,
                  profile=profile, cxx=source.endswith(".cpp"))
    return folder / "app.exe"


def addresses(image):
    """Each symbol's RVA, by the linker's map."""
    rows = re.findall(r"^ 0001:\w+ +(\S+) +(\w{16})", image.with_suffix(".map").read_text(), re.M)
    return {name: int(address, 16) - BASE for name, address in rows}


def instructions(image, symbol):
    """The RVA and the text of each instruction from one symbol to the next, without padding."""
    start = addresses(image)[symbol]
    end = min(rva for rva in addresses(image).values() if rva > start)
    text = run("llvm-objdump-19", "-d", "--no-show-raw-insn", f"--start-address={BASE + start}",
               f"--stop-address={BASE + end}", image).stdout
    return [(int(address, 16) - BASE, code)
            for address, code in re.findall(r"^ *(\w+):\s+(.*)", text, re.M)
            if not code.startswith(("int3", "nop"))]


def sample_all(image, *symbols):
    """One sample at each instruction of these symbols, and how many each has."""
    samples = Samples(image=image, build_id=build_id(image))
    counts = [len([samples.run(f"app.exe@{rva}") for rva, _ in instructions(image, symbol)])
              for symbol in symbols]
    return samples.end(), counts

"""Hooks plain images with `nxprof instrument`, and finds or builds other compilers' programs."""

import csv
import io
import json
import shutil
import struct
from pathlib import Path

from harness import conda
from harness.program import HEADERS, Program, verify
from harness.tools import STAGE, run, tool


class PeFile:
    """An image's bytes, to read or to change."""

    def __init__(self, path):
        self.data = bytearray(path.read_bytes())
        self.header, = struct.unpack_from("<I", self.data, 0x3C)
        count, = struct.unpack_from("<H", self.data, self.header + 6)
        self.sections = [self.header + 264 + 40 * index for index in range(count)]

    def offset(self, rva):
        for section in self.sections:
            start, size, offset = struct.unpack_from("<III", self.data, section + 12)
            if 0 <= rva - start < size:
                return offset + rva - start
        raise ValueError(f"{rva:#x} is in no section")

    def at(self, rva, size):
        return self.data[self.offset(rva):self.offset(rva) + size]

    def directory_offset(self, index):
        return self.header + 136 + 8 * index

    def directory(self, index):
        return self.at(*struct.unpack_from("<II", self.data, self.directory_offset(index)))

    def changed(self, path, offset, layout, *values):
        data = self.data.copy()
        struct.pack_into(layout, data, offset, *values)
        path.write_bytes(data)
        return path


def hook(folder, *images, flags=()):
    """Writes verified copies into `folder`, and returns the first."""
    tool("nxprof", "instrument", *images, "-o", folder, *flags)
    for image in images:
        verify(folder / image.name)
    return folder / images[0].name


def with_copy(plain, *dlls, flags=()):
    """A Program whose profiled build is in `hooked`, beside the folder of the plain one."""
    return Program(plain, hook(plain.parent.with_name("hooked"), plain, *dlls, flags=flags))


def procedures(image, by="name"):
    """The rows of `nxprof inspect`, by one of their fields."""
    listing = tool("nxprof", "inspect", "--format", "csv", image).stdout
    return {row[by]: row for row in csv.DictReader(io.StringIO(listing))}


def gcc(output, *arguments):
    cxx = any(str(argument).endswith(".cpp") for argument in arguments)
    output.parent.mkdir(parents=True, exist_ok=True)
    run(f"x86_64-w64-mingw32-{'g++' if cxx else 'gcc'}", f"-I{HEADERS}", f"-I{STAGE / 'include'}",
        *arguments, "-static", "-o", output)
    return output


def msvc_built(package):
    """The unpacked package. Installing it would rewrite paths inside its PDBs, and damage them."""
    record, = conda.fetched("msvc-built/conda-meta").glob(f"{package}-[0-9]*.json")
    return Path(json.loads(record.read_text())["extracted_package_dir"])


def install_python(folder):
    """Microsoft's build of CPython, with SQLite and OpenSSL beside it. Returns python.exe."""
    folder.mkdir(parents=True)
    for path in msvc_built("python").iterdir():
        if path.suffix in (".exe", ".dll"):
            shutil.copy(path, folder)
        else:
            (folder / path.name).symlink_to(path)
    for package in "libsqlite", "openssl", "libzlib", "libffi":
        for path in (msvc_built(package) / "Library/bin").iterdir():
            if path.suffix == ".dll":
                shutil.copy(path, folder)
            elif path.suffix == ".pdb":
                (folder / path.name).symlink_to(path)
    return folder / "python.exe"

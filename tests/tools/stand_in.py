"""A recording stand-in for a Windows-hosted LLVM.

Each tool is programs/stand_in.c. This side notes the command that it was given, has the Linux tool
of that name carry it out, and answers with Windows paths, so a build through it gives real files.
"""

import re
import shutil
import threading
from pathlib import Path, PureWindowsPath

from harness.tools import ROOT, STAGE, run

LLVM = Path(shutil.which("clang-19")).resolve().parent
DRIVES = ROOT / "build/wine/dosdevices"
PATH_START = re.compile(r"(?:\\\\\?\\)?([CZ]):[\\/]")


def windows_path(path):
    return str(PureWindowsPath(f"Z:{path}"))


def linux_word(word):
    if not PATH_START.search(word):
        return word
    word = PATH_START.sub(lambda m: "/" if m[1] == "Z" else f"{DRIVES}/c:/", word)
    return word.replace("\\", "/")


class StandIn:
    """While it is entered, `commands` gathers the words of each tool that is run."""

    def __init__(self, program, folder):
        self.bin, self.mail = folder / "LLVM 19 ü/bin", folder / "mail"
        self.bin.mkdir(parents=True)
        self.mail.mkdir()
        for name in "clang", "ld.lld", "lld-link", "llvm-symbolizer":
            shutil.copy(program, self.bin / f"{name}.exe")
        (self.bin / "LLVM-C.dll").touch()
        self.env = {"WINEPATH": windows_path(self.bin), "STAND_IN_FOLDER": windows_path(self.mail)}
        self.commands, self.folder, self.tool_env = [], folder, {}
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self.serve)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *failure):
        self.stopping.set()
        self.thread.join()

    def serve(self):
        while not self.stopping.wait(0.01):
            for request in self.mail.glob("*.request"):
                folder, *words = request.read_bytes().decode("utf-16-le").split("\0")[:-1]
                self.commands.append(words)
                request.write_bytes(self.carry_out(words, linux_word(folder)))
                request.rename(request.with_suffix(".reply"))

    def carry_out(self, words, folder):
        name = PureWindowsPath(words[0]).name.removesuffix(".exe")
        arguments = [linux_word(word) for word in words[1:]]
        if name == "nxprof-bitcode":
            command = [STAGE / "lib/nxprof" / name, f"--llvm={LLVM}/../lib/libLLVM-19.so",
                       *(word for word in arguments if not word.startswith("--llvm="))]
        elif name == "clang" and arguments[0] != "-cc1":
            command = [LLVM / name, "--target=x86_64-pc-windows-msvc", *arguments]
        else:
            command = [LLVM / name, *arguments]
        result = run(*command, cwd=folder, status=None,
                     env={"TMPDIR": self.folder, **self.tool_env})
        texts = [self.as_on_windows(text) for text in (result.stdout, result.stderr)]
        return bytes([result.returncode]) + "\0".join(texts).encode()

    def as_on_windows(self, text):
        """Names the stand-ins in place of the Linux tools, in a banner or a list of jobs."""
        home = windows_path(self.bin)
        escaped = home.replace("\\", "\\\\")
        text = re.sub(r"^InstalledDir: .*", lambda _: f"InstalledDir: {home}", text, flags=re.M)
        text = re.sub(r'^ "[^"]*/(clang|ld\.lld|lld-link)"',
                      lambda m: f' "{escaped}\\\\{m[1]}.exe"', text, flags=re.M)
        return text.replace("\n", "\r\n")

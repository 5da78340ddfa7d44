"""Exceptions pass through Debian's stripped libstdc++.a."""

import pytest

from harness.tools import tool, wine

SOURCE = """
#include <cstdio>
#include <stdexcept>
#include <string>

int main(int argc, char **)
{
    try {
        return std::string("ab").compare(argc + 5, 1, "x");
    } catch (const std::out_of_range &) {
        std::puts("caught");
    }
}
"""


@pytest.mark.parametrize("flags", [["-static"], ["-static", "-profile"]], ids=" ".join)
def test_an_exception_from_a_template_of_the_library_is_caught(tmp_path, flags):
    (tmp_path / "app.cpp").write_text(SOURCE)
    tool("nxc++", *flags, "app.cpp", "-o", "app.exe", cwd=tmp_path)
    assert wine("app.exe", cwd=tmp_path).stdout == "caught\n"

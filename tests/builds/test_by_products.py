"""The bitcode route runs Clang twice, and loses none of the files that one run would write."""

import json


def test_the_bitcode_route_keeps_each_report(here):
    here.write("a.c", "static int f(int x) { return x * x; }\nint g(int y) { return f(y); }\n")
    here.run("nxcc -profile -profile-route=bitcode -O2 -c a.c -MJ entry.json -ftime-trace "
             "-fsave-optimization-record")
    assert "Frontend" in (here / "a.json").read_text()
    assert "Backend" in (here / "a.codegen.json").read_text()
    assert "Inlined" in (here / "a.opt.yaml").read_text()
    assert "StackSize" in (here / "a.opt.codegen.yaml").read_text()
    entry = json.loads((here / "entry.json").read_text().rstrip(",\n"))
    assert entry["file"] == "a.c" and "-fdriver-only" not in entry["arguments"]

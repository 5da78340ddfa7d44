"""NEXUS_PROFILE_TRACE withholds a secret in each way that command lines spell one."""

from harness.tools import tool

SHOWN = {
    ("--password", "hunter2"): '"--password" "<withheld>"',
    ("/Token", "-hunter2"): '"/Token" "<withheld>"',
    ("--db-pass", "hunter2"): '"--db-pass" "<withheld>"',
    ("-p", "hunter2", "-pw", "hunter2"): '"-p" "<withheld>" "-pw" "<withheld>"',
    ("-P", "a.c"): '"-P" "a.c"',
    ("/passwd:hunter2=",): '"/passwd:<withheld>"',
    ("-H", "Authorization: Bearer hunter2"): '"-H" "Authorization:<withheld>"',
    ("app --api-key hunter2 -v",): '"app --api-key <withheld>"',
    ("Server=db;Pwd=hunter2",): '"Server=db;Pwd=<withheld>"',
    ("--db=sql://me:hunter2@db/?key=1",): '"--db=sql://<withheld>"',
    ("-fpass-plugin=a.so", "/src/keys.c", "-c"): '"-fpass-plugin=a.so" "/src/keys.c" "-c"',
}


def test_secrets_are_withheld_and_the_rest_is_shown(tmp_path):
    clang = tmp_path / "wrapper"
    clang.write_text("#!/bin/sh\n")
    clang.chmod(0o755)
    log = tool("nxcc", f"-profile-clang={clang}", *(word for words in SHOWN for word in words),
               env={"NEXUS_PROFILE_TRACE": 1}).stderr
    assert " ".join(SHOWN.values()) in log and "hunter2" not in log

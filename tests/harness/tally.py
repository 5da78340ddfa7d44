"""Compares a profile with the tally that a random program prints of its own calls."""

from collections import Counter


def read_tally(output):
    """The edges as {(caller, callee): calls}, and the totals as {name: (returns, unwinds)}."""
    edges, calls, returns = {}, Counter(), {}
    for kind, *numbers, count in map(str.split, output.splitlines()):
        names = tuple(f"f{number}" for number in numbers)
        if kind == "returns":
            returns[names[0]] = int(count)
            continue
        calls[names[1]] += int(count)
        if names[0] != "f0":
            edges[names] = int(count)
    return edges, {name: (returns[name], count - returns[name]) for name, count in calls.items()}


def check_tally(profile, output):
    """Every edge and total agrees. Returns each procedure's calls."""
    edges, totals = read_tally(output)
    assert totals
    assert {(caller, callee): calls for caller, callee, calls in profile.rows(
        "select caller_name, callee_name, calls from v_nxp_call_edges")} == edges
    assert {name: (returns, unwinds) for name, returns, unwinds in profile.rows(
        "select name, normal_returns, unwind_returns from v_nxp_hotspots")} == totals
    profile.check_health()
    return {name: sum(ends) for name, ends in totals.items()}

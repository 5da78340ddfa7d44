"""The schema is documented, holds Nexus Pascal's, and answers the manual's recipes."""

import re
import sqlite3
from contextlib import closing

import pytest

from harness.tools import ROOT, run
from harness.traces import Trace
from importer import schema_page
from importer.kit import CHECKED, Database

NEXUS_COLUMNS = {
    "nxp_run": "id name imported_at",
    "nxp_trace": """id run_id file_name process_id session_id_hex clock_frequency start_timestamp
        format_version abi_version complete truncated_tail end_timestamp total_lost_events""",
    "nxp_module": """id trace_id source_module_id flags build_id_hex load_address_hex load_timestamp
        image_path unload_flags unload_timestamp""",
    "nxp_procedure": """id trace_id source_procedure_id source_module_id flags stable_id_hex
        code_start_hex code_end_hex source_line source_column name unit_name source_file""",
    "nxp_thread": "id trace_id source_thread_id flags start_timestamp name",
    "nxp_call": """id trace_id source_thread_id block_sequence call_index flags source_procedure_id
        caller_procedure_id inclusive_ticks self_ticks""",
    "nxp_trace_gap": "id trace_id source_thread_id flags sequence lost_event_count timestamp",
    "nxp_import_issue": "id trace_id source_thread_id sequence event_index issue_kind details",
    "nxp_procedure_total": """trace_id source_procedure_id calls normal_returns unwind_returns
        inclusive_ticks self_ticks min_ticks max_ticks""",
    "nxp_call_edge": "trace_id caller_procedure_id callee_procedure_id calls inclusive_ticks",
    "nxp_import_checkpoint": """trace_id source_offset processed_events observed_lost_events
        thread_state finished updated_at""",
    "v_nxp_hotspots": """run_id run_name stable_id_hex name unit_name source_file source_line calls
        normal_returns unwind_returns inclusive_seconds self_seconds""",
    "v_nxp_procedure_totals": """run_id run_name trace_id file_name process_id source_procedure_id
        stable_id_hex name unit_name source_file source_line calls normal_returns unwind_returns
        inclusive_ticks self_ticks min_ticks max_ticks inclusive_seconds self_seconds""",
    "v_nxp_call_edges": """run_id run_name trace_id caller_stable_id_hex caller_name
        callee_stable_id_hex callee_name calls inclusive_ticks inclusive_seconds""",
    "v_nxp_trace_summary": """run_id run_name trace_id file_name process_id complete truncated_tail
        total_lost_events call_count issue_count""",
}

# The first row of each recipe's answer.
ANSWERS = {
    "Where the time goes": ("parse", "app", 4, .43, .43),
    "Whether the capture is whole": ("before", 1, 0, 0, 2, 0),
    "Who calls a procedure": ("main", 3, .42),
    "The hottest call stacks": ("main;parse", 3, .42),
    "What each thread did": ("ui", "parse", 3, .42),
    "Procedures that are sometimes slow": ("before", "parse", .01, .4, .4),
    "The slowest calls of a procedure, and how they were reached": (.025, .4, "main;parse"),
    "What changed between two runs": ("parse", -.33),
    "Procedures that are mostly overhead": ("before", "tiny", 1),
    "Where the threads were when the trace ended": ("pool", 1, "wait"),
    "Long calls on ETW's clock": (1001, "main", 0, .426),
    "One trace's calls, in order of entry": (1, 0, "main"),
}
RECIPES = dict(re.findall(r"### (.+)\n\n```sql\n([^`]+)```", schema_page.PAGE.read_text()))


@pytest.fixture(scope="module", name="db")
def two_runs(tmp_path_factory):
    before = Trace(hook_cost=.6).thread(1, "ui").thread(2, "pool")
    before.block("+main 5 +parse 10 - +parse 10 - +parse 400 - +tiny 1 - -")
    before.block("+work +parse 10 - +wait", thread=2)
    db = Database(tmp_path_factory.mktemp("schema") / "profile.sqlite")
    db.load(before.end(), "-run", "before")
    return db.load(Trace().block("+main 5 +parse 100 - -").end(), "-run", "after")


def test_nexus_pascals_columns_come_first(db):
    for name, columns in NEXUS_COLUMNS.items():
        assert db.columns(name)[:len(columns.split())] == columns.split()


@pytest.mark.parametrize("kind", ["table", "view"])
def test_every_column_is_described(db, kind):
    assert {name: list(columns) for name, (_, columns) in schema_page.objects(f"{kind}s").items()
            } == {name: db.columns(name) for name in db.names(kind)}


def test_the_page_is_up_to_date():
    assert schema_page.PAGE.read_text() == schema_page.page(), schema_page.__doc__


def test_only_the_view_of_calls_reads_them(db):
    def tables_read(view):
        tables = set()
        with closing(sqlite3.connect(db.path)) as connection:
            connection.set_authorizer(lambda _, table, *rest: tables.add(table) or 0)
            connection.execute(f"select * from {view}").fetchall()
        return tables

    assert [view for view in db.names("view") if "nxp_call" in tables_read(view)] == ["v_nxp_calls"]


@pytest.mark.parametrize("title", sorted({*RECIPES, *ANSWERS}))
def test_recipe(db, title):
    assert db.rows(RECIPES[title])[0] == pytest.approx(ANSWERS[title])


def test_every_option_and_kind_of_issue_is_in_the_manual():
    options = re.findall(r"^ +(?:-\w, )?--?([\w-]+)", run(CHECKED, "--help").stdout, re.MULTILINE)
    kinds = re.findall(r'\] = \{\s*"(\w+)"', (ROOT / "importer/ingest/store/issues.c").read_text())
    assert "totals-only" in options and "damaged_block" in kinds
    page = (ROOT / "docs/importing.md").read_text()
    assert [word for word in options + kinds if not re.search(f"`-?{word}[` ]", page)] == []

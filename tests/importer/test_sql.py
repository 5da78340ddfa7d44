"""nxprof sql."""

import pytest

from harness.tools import tool
from harness.traces import Trace
from importer.kit import sql


@pytest.fixture
def trace(tmp_path):
    return Trace().block("+main 2 +a 3 - -").end().write(tmp_path / "a.nxtrace")


def test_each_format_keeps_odd_names_and_values(trace):
    text = """select name, ifnull(depth, 0), null as "a""b", '' as e, x'0aff' as e, 0.5 as f
              from v_nxp_calls where name = 'a'"""
    assert tool("nxprof", "sql", trace, text, "--format", "csv").stdout == (
        'name,"ifnull(depth, 0)","a""b",e,e:1,f\na,1,,,0AFF,0.5\n')
    assert sql(trace, text) == [("a", 1, None, "", "0AFF", .5)]
    assert tool("nxprof", "sql", trace, text).stdout.split()[-6:] == [
        "a", "1", "NULL", "''", "0AFF", "0.5"]


def test_a_long_table_has_every_row(trace):
    text = """with recursive n(i) as (select 1 union all select i + 1 from n limit 25000)
              select * from n"""
    words = tool("nxprof", "sql", trace, text).stdout.split()
    assert [word for word in words if word != "i"] == [str(i) for i in range(1, 25001)]


def test_earlier_statements_prepare_the_last(trace):
    assert sql(trace, "create temp table t as select 7; ; select * from t; -- done") == [(7,)]
    assert sql(trace, "select 1 where 0") == []


def test_the_run_is_a_parameter_and_the_views_hold_all(db, trace):
    db.load(trace, "-run", "one").load(trace, "-run", "two")
    text = "select name, (select count(*) from nxp_run) from nxp_run where id = :run"
    assert sql(db.path, text) + sql(db.path, text, "--run", "one") == [("two", 2), ("one", 2)]
    assert not tool("nxprof", "sql", db.path, text).stderr


@pytest.mark.parametrize("text, status, says", [
    ("selec 1", 1, 'near "selec"'), ("select x from nxp_run", 1, "no such column: x"),
    ("delete from nxp_run", 1, "only reads"), (" ;", 2, "empty"), ("select ?", 2, "parameter"),
    ("select 1; select 2", 2, "last statement"), ("select abs(-1 << 63)", 1, "overflow")])
def test_a_bad_query_is_named_and_changes_nothing(db, trace, text, status, says):
    before = db.load(trace).path.read_bytes()
    result = tool("nxprof", "sql", db.path, text, status=status)
    assert says in result.stderr and not result.stdout and db.path.read_bytes() == before

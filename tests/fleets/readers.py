"""Other projects' readers of Parquet. Each runs queries in a folder, and gives a list of rows for
each. A query names a table as {totals}, which stands for that file in every run's folder."""

import json
import re

from harness.conda import fetched
from harness.program import MATRIX
from harness.tools import run


def duckdb_rows(folder, sql):
    text = run(fetched("duckdb/bin/duckdb"), "-bail", "-jsonlines", "-c",
               f"set autoinstall_known_extensions = false; {sql}", cwd=folder).stdout
    return [json.loads(line) for line in text.split("\n") if line.endswith("}")]


def duckdb(folder, *queries):
    answers = [duckdb_rows(folder, re.sub(r"{(\w+)}", r"'*/\1.parquet'", sql)) for sql in queries]
    return [[tuple(row.values()) for row in rows] for rows in answers]


def spark(folder, *queries):
    home = fetched("spark/lib/python3.11/site-packages/pyspark")
    script = "".join(
        f"select {number}, to_json(struct(*), map('ignoreNullFields', 'false')) from ("
        + re.sub(r"{(\w+)}", lambda name: f"parquet.`{folder}/*/{name[1]}.parquet`", sql) + ");"
        for number, sql in enumerate(queries))
    text = run("bash", home / "bin/spark-sql", "--master", "local[1]", "--conf",
               "spark.ui.enabled=false", "-S", "-e", script, cwd=folder, timeout=900,
               env={"SPARK_HOME": home, "SPARK_LOCAL_IP": "127.0.0.1",
                    "SPARK_LOCAL_HOSTNAME": "localhost"}).stdout
    return [[tuple(json.loads(row).values()) for row in re.findall(rf"^{number}\t(.*)", text, re.M)]
            for number in range(len(queries))]


READERS = [duckdb, spark] if MATRIX else [duckdb]

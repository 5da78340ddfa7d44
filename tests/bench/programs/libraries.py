"""Keeps CPython's own code, SQLite or OpenSSL busy, and prints its time as timer_win64.c does."""

import hashlib
import json
import re
import sqlite3
import sys
import time


def fibonacci(number):
    return number if number < 2 else fibonacci(number - 1) + fibonacci(number - 2)


def python():
    words = {}
    for number in range(60_000):
        item = json.loads(json.dumps({"id": number, "name": f"item {number % 977}"}))
        word = re.sub(r"\s", "_", item["name"])
        words[word] = words.get(word, 0) + sum(map(int, str(number)))
    return len(sorted(words.items())) + fibonacci(27)


def sqlite():
    database = sqlite3.connect(":memory:")
    database.executescript("""
        create table items (id integer primary key, name text, weight integer);
        with recursive n(i) as (select 1 union all select i + 1 from n where i < 100000)
        insert into items select i, 'item ' || (i * 7919 % 10007), i * 31 % 1000 from n;
        create index by_name on items (name);""")
    return len(database.execute("select a.weight, count(*) from items a join items b using (name)"
                                " where a.id % 3 = 0 group by 1").fetchall())


def openssl():
    data = bytes(4096)
    for _ in range(20_000):
        hashlib.sha256(data).digest()
    return hashlib.pbkdf2_hmac("sha256", b"password", b"salt", 300_000).hex()


start, cpu_start = time.perf_counter(), time.process_time()
print("result", globals()[sys.argv[1]]())
print(f"timer: seconds={time.perf_counter() - start}",
      f"cpu_seconds={time.process_time() - cpu_start}", file=sys.stderr)

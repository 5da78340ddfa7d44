"""Uses much of CPython, and prints what came of it. It calls math.isqrt 1,234 times."""

import hashlib
import json
import math
import re
import sqlite3
import threading

ROUNDS = 300


def numbers(count):
    for number in range(count):
        try:
            yield 1000 // (number % 7)
        except ZeroDivisionError as error:
            yield len(str(error))


def work(results, index):
    text = json.dumps([{"id": number, "name": f"item {number * index}"}
                       for number in numbers(ROUNDS)])
    words = re.findall(r'"name": "(\w+) (\d+)"', text)
    database = sqlite3.connect(":memory:")
    database.execute("create table words (word, number integer)")
    database.executemany("insert into words values (?, ?)", words)
    rows = database.execute("select number % 10, count(*) from words group by 1").fetchall()
    results[index] = len(json.loads(text)), rows, hashlib.sha256(text.encode()).hexdigest()


def main():
    results = {}
    threads = [threading.Thread(target=work, args=(results, index)) for index in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    print(sorted(results.items()), sum(math.isqrt(number) for number in range(1234)))


main()

"""Keep a table of every game's result in SQLite, by following the feed.

    CARDFOLD_OPERATOR_KEY=… python projection.py [URL [FILE]] [--once]

Kill it at any moment. A page's rows and its cursor are stored in one transaction, so it goes on
where it was, and neither misses nor repeats a game.
"""

import argparse
import json
import sqlite3
import sys
from math import inf
from typing import Any

import cardfold

SCHEMA = """
    CREATE TABLE IF NOT EXISTS results (
        id TEXT PRIMARY KEY, finished_at TEXT, game TEXT, outcome TEXT, winners TEXT, rounds INT,
        problem TEXT  -- why there is no result, or why it is in doubt
    );
    CREATE TABLE IF NOT EXISTS feed (one INTEGER PRIMARY KEY CHECK (one = 1), cursor TEXT);
    INSERT OR IGNORE INTO feed VALUES (1, NULL);
"""


def row_of(game: dict[str, Any]) -> tuple[object, ...]:
    if not (record := game["record"]):
        return game["id"], game["finished_at"], None, None, None, None, game["problem"]["code"]
    result = record["result"]
    facts = record["game"], result["outcome"], json.dumps(result["winners"]), result["rounds"]
    return game["id"], game["finished_at"], *facts, None


def follow(server: cardfold.Client, database: sqlite3.Connection, once: bool) -> None:
    (cursor,) = database.execute("SELECT cursor FROM feed").fetchone()
    for page in server.feed(cursor, wait=0 if once else inf):
        with database:
            rows = map(row_of, page["games"])
            database.executemany("INSERT OR REPLACE INTO results VALUES (?,?,?,?,?,?,?)", rows)
            database.execute("UPDATE feed SET cursor = ?", [page["next"]])


def start_again(database: sqlite3.Connection) -> None:
    """The store has lost history. Each game that it still has will replace its row."""
    with database:
        database.execute("UPDATE results SET problem = 'stale_cursor'")
        database.execute("UPDATE feed SET cursor = NULL")


def main(url: str, file: str, once: bool) -> None:
    server, database = (
        cardfold.Client(url, retry_seconds=90 if once else inf),
        sqlite3.connect(file),
    )
    database.executescript(SCHEMA)
    while True:
        try:
            return follow(server, database, once)
        except cardfold.Problem as problem:
            if problem.code != "stale_cursor":
                raise
            print(problem, file=sys.stderr)
            start_again(database)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Keep a table of every game's result.")
    parser.add_argument("url", nargs="?", default="http://127.0.0.1:8000")
    parser.add_argument("file", nargs="?", default="results.sqlite")
    parser.add_argument("--once", action="store_true", help="stop at the feed's end")
    try:
        main(**vars(parser.parse_args()))
    except (cardfold.Problem, ConnectionError, sqlite3.Error) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)

"""The median time of a keyed DBOS call, on a SQLite database in the current folder. `run` starts it."""

import json
import platform
import sqlite3
import time
from contextlib import closing
from importlib.metadata import version
from itertools import count
from statistics import median

from dbos import DBOS, SetWorkflowID

DATABASE = "dbos.sqlite"
INPUT = "x" * 100
WARM_UP_SECONDS, SECONDS = 2, 6
SYNCHRONOUS_FULL = 2
keys = (f"call-{index}" for index in count())


@DBOS.workflow()
def echo(text: str) -> str:
    return text


def call(key: str, text: str) -> str:
    with SetWorkflowID(key):
        return echo(text)


def sample(seconds: float) -> list[float]:
    samples = []
    deadline = time.perf_counter() + seconds
    while (started := time.perf_counter()) < deadline:
        output = call(next(keys), INPUT)
        samples.append(time.perf_counter() - started)
        assert output == INPUT
    return samples


def use_wal() -> None:
    """DBOS leaves SQLite on its rollback journal, which is slower. WAL is Tenure's mode, and stays with the file."""
    with closing(sqlite3.connect(DATABASE)) as database:
        assert database.execute("PRAGMA journal_mode=WAL").fetchone() == ("wal",)
    # DBOS does not set this either, so its connections get the default of this build of SQLite.
    with closing(sqlite3.connect(DATABASE)) as database:
        assert database.execute("PRAGMA synchronous").fetchone() == (SYNCHRONOUS_FULL,), "commits would not sync"


if __name__ == "__main__":
    use_wal()
    DBOS(
        config={
            "name": "bench",
            "system_database_url": f"sqlite:///{DATABASE}",
            "enable_otlp": False,
            "log_level": "ERROR",
        }
    )
    DBOS.launch()
    try:
        assert call("repeated", "first") == call("repeated", "second") == "first", "a key must run once"
        sample(WARM_UP_SECONDS)
        call_us = round(median(sample(SECONDS)) * 1e6)
    finally:
        DBOS.destroy()
    versions = {"dbos": version("dbos"), "python": platform.python_version(), "sqlite": sqlite3.sqlite_version}
    print(json.dumps({"dbos_call_us": call_us, "versions": versions}))

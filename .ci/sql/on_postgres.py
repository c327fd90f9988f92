"""Runs a server exercise, unchanged, on PostgreSQL. Usage: on_postgres.py FILE, with DATABASE_URL set."""

import os
import runpy
import sys

import psycopg

sys.path.insert(0, os.path.dirname(sys.argv[1]))
import server_plumbing  # noqa: E402 (it lies beside the exercise)


class Postgres(server_plumbing.Database):
    BEGIN = "BEGIN"

    def connect(self) -> psycopg.Connection:
        return psycopg.connect(os.environ["DATABASE_URL"], autocommit=True, sslmode="disable", gssencmode="disable")

    def execute(self, sql: str, values: tuple[object, ...]) -> tuple[list[tuple[object, ...]], int]:
        return super().execute(sql.replace("?", "%s"), values)


server_plumbing.Database = Postgres
runpy.run_path(sys.argv[1])

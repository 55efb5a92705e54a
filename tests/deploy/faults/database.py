"""Reads the site's database from outside, whether or not the site is running."""

import sqlite3
from contextlib import closing

import psycopg


def select(site, query):
    """On a connection of its own: one kept open would spare SQLite its recovery from a kill."""
    if url := site.environment.get("DATABASE_URL"):
        connection = psycopg.connect(url)
    else:
        address = f"{(site.data / 'site.sqlite3').as_uri()}?mode=ro"
        connection = sqlite3.connect(address, uri=True, timeout=60)
    with closing(connection):
        return connection.execute(query).fetchall()

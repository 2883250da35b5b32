"""Keeping PostgreSQL from planning the same statement at every verdict."""


def opaque(parameter: str, sql_type: str) -> str:
    """Return SQL for a bound array that the planner cannot look into.

    An array's real length makes a fresh plan seem cheaper than the prepared one, so the statement is
    planned again each time, which takes longer than running it.
    """
    return f"CAST((SELECT CAST(:{parameter} AS {sql_type})) AS {sql_type})"

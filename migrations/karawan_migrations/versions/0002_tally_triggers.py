"""Triggers that keep `tally` equal to the sums of `recording`"""

from alembic import op

revision = "0002"
down_revision = "0001"

_ADDED = "SELECT speaker_id, variety, status, 1 AS n, duration_ms AS ms FROM added WHERE deleted_at IS NULL"
_REMOVED = (
    "SELECT speaker_id, variety, status, -1 AS n, -duration_ms AS ms FROM removed WHERE deleted_at IS NULL"
)
_EVENTS = {
    "insert": ("NEW TABLE AS added", _ADDED),
    "update": ("NEW TABLE AS added OLD TABLE AS removed", f"{_ADDED} UNION ALL {_REMOVED}"),
    "delete": ("OLD TABLE AS removed", _REMOVED),
}


def upgrade() -> None:
    for event, (tables, changes) in _EVENTS.items():
        # The join skips a speaker who is being deleted. The order keeps two statements from deadlocking.
        op.execute(f"""
            CREATE FUNCTION tally_{event}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                INSERT INTO tally (speaker_id, variety, status, recordings, duration_ms)
                SELECT speaker_id, variety, status, sum(n), sum(ms)
                FROM ({changes}) AS change JOIN speaker ON speaker.id = speaker_id
                GROUP BY 1, 2, 3 HAVING sum(n) <> 0 OR sum(ms) <> 0 ORDER BY 1, 2, 3
                ON CONFLICT (speaker_id, variety, status) DO UPDATE SET
                    recordings = tally.recordings + excluded.recordings,
                    duration_ms = tally.duration_ms + excluded.duration_ms;
                RETURN NULL;
            END $$
        """)
        op.execute(f"""
            CREATE TRIGGER tally_{event} AFTER {event} ON recording REFERENCING {tables}
            FOR EACH STATEMENT EXECUTE FUNCTION tally_{event}()
        """)

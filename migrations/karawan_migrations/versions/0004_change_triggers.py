"""Triggers that count the changes to all that the live statistics read"""

from alembic import op

revision = "0004"
down_revision = "0003"

_WATCHED = {
    "recording": (
        "INSERT OR DELETE OR UPDATE OF speaker_id, country_code, prompt_id, variety, status, deleted_at, "
        "transcript, sample_count"
    ),
    "speaker": "UPDATE OF dialect_code, gender, age_group",
    "prompt": "UPDATE OF domain_code",
    "verdict": "INSERT OR DELETE OR UPDATE",
}


def upgrade() -> None:
    op.execute("""
        CREATE FUNCTION count_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO change_count (connection, changes) VALUES (pg_backend_pid(), 1)
            ON CONFLICT (connection) DO UPDATE SET changes = change_count.changes + 1;
            RETURN NULL;
        END $$
    """)
    for table, events in _WATCHED.items():
        op.execute(f"CREATE TRIGGER count_change AFTER {events} ON {table} EXECUTE FUNCTION count_change()")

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
    # Once in a transaction: each further update of the row would walk past all its earlier versions.
    op.execute("""
        CREATE FUNCTION count_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF current_setting('karawan.counted', true) IS DISTINCT FROM 'yes' THEN
                PERFORM set_config('karawan.counted', 'yes', true);
                INSERT INTO change_count (connection, changes) VALUES (pg_backend_pid(), 1)
                ON CONFLICT (connection) DO UPDATE SET changes = change_count.changes + 1;
            END IF;
            RETURN NULL;
        END $$
    """)
    for table, events in _WATCHED.items():
        op.execute(f"CREATE TRIGGER count_change AFTER {events} ON {table} EXECUTE FUNCTION count_change()")

"""Triggers that keep `pool_entry` equal to the approved prompts and their counts of recordings"""

from alembic import op

revision = "0003"
down_revision = "0002"


def _counts(row: str) -> str:
    return f"({row}.deleted_at IS NULL AND {row}.status NOT IN ('rejected', 'broken'))"


_COUNT = f"(SELECT count(*) FROM recording WHERE recording.prompt_id = {{}} AND {_counts('recording')})"

# For each table and event: the rows that it shows the trigger, and what to do about them.
_STATEMENT_TRIGGERS = {
    ("prompt", "insert"): (
        "NEW TABLE AS added",
        "pool_add(ARRAY(SELECT id FROM added WHERE status = 'approved' AND variety <> 'dialect'))",
    ),
    ("prompt", "update"): (
        "NEW TABLE AS added OLD TABLE AS removed",
        "pool_renew(ARRAY(SELECT id FROM ("
        "SELECT id, status, variety FROM added EXCEPT SELECT id, status, variety FROM removed) AS changed))",
    ),
    ("prompt_dialect", "insert"): ("NEW TABLE AS added", "pool_add(ARRAY(SELECT prompt_id FROM added))"),
    ("prompt_dialect", "update"): (
        "NEW TABLE AS added OLD TABLE AS removed",
        "pool_renew(ARRAY(SELECT prompt_id FROM added UNION SELECT prompt_id FROM removed))",
    ),
    ("prompt_dialect", "delete"): (
        "OLD TABLE AS removed",
        "pool_renew(ARRAY(SELECT prompt_id FROM removed))",
    ),
    ("recording", "insert"): ("NEW TABLE AS added", "pool_recount(ARRAY(SELECT prompt_id FROM added))"),
    ("recording", "delete"): ("OLD TABLE AS removed", "pool_recount(ARRAY(SELECT prompt_id FROM removed))"),
}


def _function(signature: str, returns: str, body: str) -> None:
    # A plan is kept for the life of a connection, and one made for empty tables would scan full ones.
    op.execute(f"""
        CREATE FUNCTION {signature} RETURNS {returns} LANGUAGE plpgsql
        SET enable_seqscan = off SET jit = off AS $$ BEGIN {body} END $$
    """)


def upgrade() -> None:
    _function(
        "pool_add(ids bigint[])",
        "void",
        f"""
        INSERT INTO pool_entry (prompt_id, pool, recordings, lot)
        SELECT id, coalesce(dialect_code, variety), {_COUNT.format("prompt.id")}, random()
        FROM prompt LEFT JOIN prompt_dialect ON prompt_id = id AND variety = 'dialect'
        WHERE id = ANY(ids) AND status = 'approved' AND (dialect_code IS NOT NULL OR variety <> 'dialect')
        ON CONFLICT DO NOTHING;
        """,
    )
    _function(
        "pool_renew(ids bigint[])",
        "void",
        "DELETE FROM pool_entry WHERE prompt_id = ANY(ids); PERFORM pool_add(ids);",
    )
    _function(
        "pool_recount(ids bigint[])",
        "void",
        f"UPDATE pool_entry SET recordings = {_COUNT.format('pool_entry.prompt_id')} "
        "WHERE prompt_id = ANY(ids);",
    )
    for (table, event), (rows, call) in _STATEMENT_TRIGGERS.items():
        name = f"pool_{table}_{event}"
        _function(f"{name}()", "trigger", f"PERFORM {call}; RETURN NULL;")
        op.execute(f"""
            CREATE TRIGGER {name} AFTER {event} ON {table} REFERENCING {rows}
            FOR EACH STATEMENT EXECUTE FUNCTION {name}()
        """)
    # This one is by row, so that its condition spares the common update, an acceptance, any work.
    _function(
        "pool_recording_update()",
        "trigger",
        "PERFORM pool_recount(ARRAY[OLD.prompt_id, NEW.prompt_id]); RETURN NULL;",
    )
    op.execute(f"""
        CREATE TRIGGER pool_recording_update AFTER UPDATE ON recording FOR EACH ROW
        WHEN ({_counts("OLD")} <> {_counts("NEW")} OR OLD.prompt_id <> NEW.prompt_id)
        EXECUTE FUNCTION pool_recording_update()
    """)

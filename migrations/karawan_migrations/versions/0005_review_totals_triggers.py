"""Triggers that keep `speaker_totals` and `reviewer_totals`"""

from alembic import op

revision = "0005"
down_revision = "0004"


def _trigger(name: str, when: str, body: str) -> None:
    # A plan is kept for the life of a connection, and one made for empty tables would scan full ones.
    op.execute(f"""
        CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql SET enable_seqscan = off SET jit = off
        AS $$ BEGIN {body}; RETURN NULL; END $$
    """)
    op.execute(f"CREATE TRIGGER {name} AFTER {when} EXECUTE FUNCTION {name}()")


def _add(total: str, status: str, column: str) -> str:
    change = f"NEW.{column} - coalesce(OLD.{column}, 0)"
    return f"{total} = {total} + CASE NEW.status WHEN '{status}' THEN {change} ELSE 0 END"


def upgrade() -> None:
    _trigger(
        "speaker_totals_dialect",
        "INSERT OR UPDATE OF dialect_code ON speaker FOR EACH ROW",
        """
        INSERT INTO speaker_totals (speaker_id, dialect_code) VALUES (NEW.id, NEW.dialect_code)
        ON CONFLICT (speaker_id) DO UPDATE SET dialect_code = excluded.dialect_code
        """,
    )
    counts = [
        _add(status, status, "recordings") for status in ("pending", "disputed", "accepted", "rejected")
    ]
    _trigger(
        "speaker_totals_tally",
        "INSERT OR UPDATE ON tally FOR EACH ROW WHEN (NEW.status NOT IN ('processing', 'broken'))",
        f"""
        UPDATE speaker_totals SET {", ".join(counts)}, {_add("accepted_ms", "accepted", "duration_ms")}
        WHERE speaker_id = NEW.speaker_id
        """,
    )
    # A new verdict counts for its reviewer, and the one that it replaces stops counting.
    _trigger(
        "reviewer_totals_verdict",
        "INSERT ON verdict REFERENCING NEW TABLE AS added FOR EACH STATEMENT",
        """
        INSERT INTO reviewer_totals AS totals
            (country_code, reviewer_id, week, verdicts, accepted, hasty, heard_ms)
        SELECT country_code, reviewer_id, date_trunc('week', change.created_at AT TIME ZONE 'UTC'),
            sum(n), sum(n * (decision = 'accept')::int), sum(n * is_hasty::int),
            sum(n * (NOT is_hasty)::int * duration_ms)
        FROM (
            SELECT 1 AS n, * FROM added
            UNION ALL
            SELECT -1, verdict.* FROM verdict JOIN added ON added.replaces_id = verdict.id
        ) AS change JOIN recording ON recording.id = recording_id
        WHERE reviewer_id IS NOT NULL AND decision IS NOT NULL AND bulk_id IS NULL
        GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
        ON CONFLICT (country_code, reviewer_id, week) DO UPDATE SET
            verdicts = totals.verdicts + excluded.verdicts, accepted = totals.accepted + excluded.accepted,
            hasty = totals.hasty + excluded.hasty, heard_ms = totals.heard_ms + excluded.heard_ms
        """,
    )

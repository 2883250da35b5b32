"""First schema"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "access_request",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("affiliation", sa.Text(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("terms", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column(
            "status",
            sa.Enum("waiting", "approved", "refused", name="accessstatus", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("secret_hash", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("access_request_pkey")),
        sa.UniqueConstraint("secret_hash", name=op.f("access_request_secret_hash_key")),
    )
    op.create_index(op.f("access_request_status_idx"), "access_request", ["status"], unique=False)
    op.create_table(
        "account",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column(
            "role",
            sa.Enum("volunteer", "reviewer", "lead", "admin", name="role", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("countries", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("signed_in_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("disabled_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("recovered_at", sa.DateTime(timezone=True), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("account_pkey")),
    )
    op.create_index("account_name_key", "account", [sa.literal_column("lower(name)")], unique=True)
    op.create_table(
        "allowance",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("used", sa.BigInteger(), nullable=False),
        sa.Column("resets_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("allowance_pkey")),
    )
    op.create_table(
        "baseline",
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("on_dev", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("model", name=op.f("baseline_pkey")),
    )
    op.create_table(
        "change_count",
        sa.Column("connection", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("changes", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("connection", name=op.f("change_count_pkey")),
    )
    op.create_table(
        "consent_form",
        sa.Column("version", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("text_en", sa.Text(), nullable=False),
        sa.Column("text_ar", sa.Text(), nullable=False),
        sa.Column("licence", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("version", name=op.f("consent_form_pkey")),
    )
    op.create_table(
        "corpus",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("licence", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("corpus_pkey")),
        sa.UniqueConstraint("name", "licence", name=op.f("corpus_name_licence_key")),
    )
    op.create_table(
        "dialect_group",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("name_en", sa.Text(), nullable=False),
        sa.Column("name_ar", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("code", name=op.f("dialect_group_pkey")),
    )
    op.create_table(
        "domain",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("definition", sa.Text(), nullable=False),
        sa.Column("name_en", sa.Text(), nullable=False),
        sa.Column("name_ar", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("code", name=op.f("domain_pkey")),
    )
    op.create_table(
        "job",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("arguments", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column(
            "queue",
            sa.Enum("audio", "default", "gpu", name="queue", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("parent_id", sa.BigInteger(), nullable=True),
        sa.Column(
            "state",
            sa.Enum("queued", "running", "done", "failed", name="jobstate", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("done", sa.BigInteger(), nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=True),
        sa.Column("attempts", sa.BigInteger(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("due_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["job.id"], name=op.f("job_parent_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("job_pkey")),
    )
    op.create_index(op.f("job_kind_idx"), "job", ["kind"], unique=False)
    op.create_index(op.f("job_parent_id_idx"), "job", ["parent_id"], unique=False)
    op.create_index(op.f("job_state_id_idx"), "job", ["state", "id"], unique=False)
    op.create_table(
        "options",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("values", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("options_pkey")),
    )
    op.create_table(
        "outside_set",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("normalizer", sa.Text(), nullable=False),
        sa.Column("clips", sa.BigInteger(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("speakers", sa.BigInteger(), nullable=True),
        sa.Column("fields", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("folder", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("outside_set_pkey")),
        sa.UniqueConstraint("name", name=op.f("outside_set_name_key")),
    )
    op.create_table(
        "recognizer",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.Column("engine", sa.Text(), nullable=False),
        sa.Column("precision", sa.Text(), nullable=False),
        sa.Column("decoding", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("parameters", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("recognizer_pkey")),
        sa.UniqueConstraint(
            "model", "revision", "engine", "precision", "decoding", name="recognizer_identity_key"
        ),
    )
    op.create_table(
        "region",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("position", sa.BigInteger(), nullable=False),
        sa.Column("name_en", sa.Text(), nullable=False),
        sa.Column("name_ar", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("code", name=op.f("region_pkey")),
    )
    op.create_table(
        "seal_key",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("seal_key_pkey")),
    )
    op.create_table(
        "tagging_answer",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("text_sha256", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("domains", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("confidence", sa.Double(), nullable=True),
        sa.Column("reason", sa.Text(), nullable=True),
        sa.Column("justification", sa.Text(), nullable=True),
        sa.Column(
            "problem",
            sa.Enum("unsure", "refused", "invalid", "sample", name="review", native_enum=False, length=32),
            nullable=True,
        ),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("tagging_answer_pkey")),
    )
    op.create_index(
        op.f("tagging_answer_text_sha256_model_idx"), "tagging_answer", ["text_sha256", "model"], unique=True
    )
    op.create_table(
        "tombstone",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("tombstone_pkey")),
    )
    op.create_table(
        "analysis",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column(
            "kind", sa.Enum("summary", "semantics", name="kind", native_enum=False, length=32), nullable=False
        ),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column("result", postgresql.JSONB(astext_type=sa.Text()), nullable=True),
        sa.Column("fingerprint", sa.Text(), nullable=True),
        sa.Column("computed_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["job.id"], name=op.f("analysis_job_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("analysis_pkey")),
        sa.UniqueConstraint("source", "kind", name=op.f("analysis_source_kind_key")),
    )
    op.create_table(
        "audit_entry",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("details", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["account.id"], name=op.f("audit_entry_user_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("audit_entry_pkey")),
    )
    op.create_index(op.f("audit_entry_user_id_idx"), "audit_entry", ["user_id"], unique=False)
    op.create_table(
        "dialect",
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("country_code", sa.Text(), nullable=False),
        sa.Column("region_code", sa.Text(), nullable=False),
        sa.Column("group_code", sa.Text(), nullable=True),
        sa.Column("name_en", sa.Text(), nullable=False),
        sa.Column("name_ar", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["country_code"], ["dialect.code"], name=op.f("dialect_country_code_fkey")),
        sa.ForeignKeyConstraint(["group_code"], ["dialect_group.code"], name=op.f("dialect_group_code_fkey")),
        sa.ForeignKeyConstraint(["region_code"], ["region.code"], name=op.f("dialect_region_code_fkey")),
        sa.PrimaryKeyConstraint("code", name=op.f("dialect_pkey")),
    )
    op.create_table(
        "efficiency",
        sa.Column("recognizer_id", sa.BigInteger(), nullable=False),
        sa.Column("device", sa.Text(), nullable=False),
        sa.Column("model_bytes", sa.BigInteger(), nullable=False),
        sa.Column("single_clips", sa.BigInteger(), nullable=False),
        sa.Column("single_audio_s", sa.Double(), nullable=False),
        sa.Column("single_wall_s", sa.Double(), nullable=False),
        sa.Column("single_peak_bytes", sa.BigInteger(), nullable=False),
        sa.Column("batched_audio_s", sa.Double(), nullable=False),
        sa.Column("batched_wall_s", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["recognizer_id"], ["recognizer.id"], name=op.f("efficiency_recognizer_id_fkey")
        ),
        sa.PrimaryKeyConstraint("recognizer_id", "device", name=op.f("efficiency_pkey")),
    )
    op.create_table(
        "hypothesis",
        sa.Column("recognizer_id", sa.BigInteger(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("looped", sa.Boolean(), nullable=False),
        sa.Column("device", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["recognizer_id"], ["recognizer.id"], name=op.f("hypothesis_recognizer_id_fkey")
        ),
        sa.PrimaryKeyConstraint("recognizer_id", "audio_sha256", name=op.f("hypothesis_pkey")),
    )
    op.create_index(op.f("hypothesis_audio_sha256_idx"), "hypothesis", ["audio_sha256"], unique=False)
    op.create_table(
        "outside_clip",
        sa.Column("set_id", sa.BigInteger(), nullable=False),
        sa.Column("line", sa.BigInteger(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("sample_count", sa.BigInteger(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("labels", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(
            ["set_id"], ["outside_set.id"], name=op.f("outside_clip_set_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("set_id", "line", name=op.f("outside_clip_pkey")),
    )
    op.create_index(op.f("outside_clip_sha256_idx"), "outside_clip", ["sha256"], unique=False)
    op.create_table(
        "release",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("licence", sa.Text(), nullable=False),
        sa.Column("train_share", sa.Double(), nullable=False),
        sa.Column("other_voices", sa.Boolean(), nullable=False),
        sa.Column("summary", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("published_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("revised_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["job.id"], name=op.f("release_job_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("release_pkey")),
        sa.UniqueConstraint("version", name=op.f("release_version_key")),
    )
    op.create_table(
        "release_preview",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("train_share", sa.Double(), nullable=False),
        sa.Column("other_voices", sa.Boolean(), nullable=False),
        sa.Column("summary", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["job.id"], name=op.f("release_preview_job_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("release_preview_pkey")),
    )
    op.create_table(
        "removal",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("speaker_ids", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("recording_ids", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("revisions", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("countries", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column(
            "withdrawn_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("told_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["job.id"], name=op.f("removal_job_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("removal_pkey")),
    )
    op.create_index(op.f("removal_job_id_idx"), "removal", ["job_id"], unique=False)
    op.create_table(
        "tagging_run",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("countries", postgresql.ARRAY(sa.Text()), nullable=True),
        sa.Column("token_cap", sa.BigInteger(), nullable=False),
        sa.Column("tokens_used", sa.BigInteger(), nullable=False),
        sa.Column("reached_cap", sa.Boolean(), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["job.id"], name=op.f("tagging_run_job_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tagging_run_pkey")),
    )
    op.create_table(
        "token",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column(
            "kind",
            sa.Enum(
                "session",
                "api",
                "link",
                "device",
                "kept",
                "joining",
                name="tokenkind",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("used_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["user_id"], ["account.id"], name=op.f("token_user_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("hash", name=op.f("token_pkey")),
    )
    op.create_index(op.f("token_user_id_idx"), "token", ["user_id"], unique=False)
    op.create_table(
        "batch",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("created_by", sa.BigInteger(), nullable=True),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("dialect_code", sa.Text(), nullable=False),
        sa.Column(
            "variety",
            sa.Enum("dialect", "msa", "classical", name="variety", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("licence", sa.Text(), nullable=True),
        sa.Column("is_chat", sa.Boolean(), nullable=False),
        sa.Column("counts", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["created_by"], ["account.id"], name=op.f("batch_created_by_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(["dialect_code"], ["dialect.code"], name=op.f("batch_dialect_code_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("batch_pkey")),
    )
    op.create_table(
        "domain_count",
        sa.Column("country_code", sa.Text(), nullable=False),
        sa.Column("accepted_ms", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("counted_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["country_code"],
            ["dialect.code"],
            name=op.f("domain_count_country_code_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("country_code", name=op.f("domain_count_pkey")),
    )
    op.create_table(
        "evaluation",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("release_id", sa.BigInteger(), nullable=True),
        sa.Column(
            "split",
            sa.Enum("train", "dev", "test", name="split", native_enum=False, length=32),
            nullable=True,
        ),
        sa.Column("set_id", sa.BigInteger(), nullable=True),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("uploaded", sa.Boolean(), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column("shares_left", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("recognizer_id", sa.BigInteger(), nullable=True),
        sa.Column("release_revision", sa.BigInteger(), nullable=True),
        sa.Column("devices", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("normalizer", sa.Text(), nullable=True),
        sa.Column("failed_clips", sa.BigInteger(), nullable=False),
        sa.Column("looped_clips", sa.BigInteger(), nullable=False),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint("(release_id IS NULL) <> (set_id IS NULL)", name="evaluation_target_check"),
        sa.ForeignKeyConstraint(
            ["job_id"], ["job.id"], name=op.f("evaluation_job_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["recognizer_id"], ["recognizer.id"], name=op.f("evaluation_recognizer_id_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["release_id"], ["release.id"], name=op.f("evaluation_release_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["set_id"], ["outside_set.id"], name=op.f("evaluation_set_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("evaluation_pkey")),
        sa.UniqueConstraint(
            "release_id",
            "split",
            "set_id",
            "model",
            "uploaded",
            name="evaluation_identity_key",
            postgresql_nulls_not_distinct=True,
        ),
    )
    op.create_table(
        "invitation",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("dialect_code", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("max_uses", sa.BigInteger(), nullable=False),
        sa.Column("uses", sa.BigInteger(), nullable=False),
        sa.Column("created_by", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["created_by"], ["account.id"], name=op.f("invitation_created_by_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["dialect_code"], ["dialect.code"], name=op.f("invitation_dialect_code_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("invitation_pkey")),
        sa.UniqueConstraint("hash", name=op.f("invitation_hash_key")),
    )
    op.create_table(
        "prompt_draft",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("newest_prompt_id", sa.BigInteger(), nullable=False),
        sa.Column("created_by", sa.BigInteger(), nullable=False),
        sa.Column("dialect_code", sa.Text(), nullable=False),
        sa.Column(
            "variety",
            sa.Enum("dialect", "msa", "classical", name="variety", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("licence", sa.Text(), nullable=True),
        sa.Column("is_chat", sa.Boolean(), nullable=False),
        sa.Column("counts", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["created_by"], ["account.id"], name=op.f("prompt_draft_created_by_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["dialect_code"], ["dialect.code"], name=op.f("prompt_draft_dialect_code_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("prompt_draft_pkey")),
    )
    op.create_table(
        "release_archive",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("release_id", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("job_id", sa.BigInteger(), nullable=True),
        sa.Column("sha256", sa.Text(), nullable=True),
        sa.Column("size_bytes", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["job_id"], ["job.id"], name=op.f("release_archive_job_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["release_id"], ["release.id"], name=op.f("release_archive_release_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("release_archive_pkey")),
        sa.UniqueConstraint(
            "release_id", "format", "country", name=op.f("release_archive_release_id_format_country_key")
        ),
    )
    op.create_table(
        "release_download",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("request_id", sa.BigInteger(), nullable=True),
        sa.Column("release_id", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("format", sa.Text(), nullable=False),
        sa.Column("country", sa.Text(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["release_id"], ["release.id"], name=op.f("release_download_release_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["request_id"], ["access_request.id"], name=op.f("release_download_request_id_fkey")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("release_download_pkey")),
    )
    op.create_index(op.f("release_download_release_id_idx"), "release_download", ["release_id"], unique=False)
    op.create_index(op.f("release_download_request_id_idx"), "release_download", ["request_id"], unique=False)
    op.create_table(
        "release_exclusion",
        sa.Column("release_id", sa.BigInteger(), nullable=False),
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["release_id"], ["release.id"], name=op.f("release_exclusion_release_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("release_id", "recording_id", name=op.f("release_exclusion_pkey")),
    )
    op.create_index(
        op.f("release_exclusion_speaker_id_idx"), "release_exclusion", ["speaker_id"], unique=False
    )
    op.create_table(
        "release_item",
        sa.Column("release_id", sa.BigInteger(), nullable=False),
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("text_key", sa.Text(), nullable=False),
        sa.Column("text_overlap", sa.Boolean(), nullable=False),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("dialect", sa.Text(), nullable=False),
        sa.Column(
            "variety",
            sa.Enum("dialect", "msa", "classical", name="variety", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("domain", sa.Text(), nullable=True),
        sa.Column(
            "subset",
            sa.Enum("dialectal", "accented", "noise", name="subset", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column(
            "split",
            sa.Enum("train", "dev", "test", name="split", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column("noise_reasons", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column(
            "gender",
            sa.Enum("female", "male", "other", name="gender", native_enum=False, length=32),
            nullable=True,
        ),
        sa.Column(
            "age_group",
            sa.Enum(
                "teens",
                "twenties",
                "thirties",
                "forties",
                "fifties",
                "sixty_plus",
                name="agegroup",
                native_enum=False,
                length=32,
            ),
            nullable=True,
        ),
        sa.Column("licence", sa.Text(), nullable=False),
        sa.Column("consent_version", sa.BigInteger(), nullable=True),
        sa.Column("allows_synthesis", sa.Boolean(), nullable=False),
        sa.Column("source", sa.Text(), nullable=True),
        sa.Column("text_source", sa.Text(), nullable=True),
        sa.Column("text_licence", sa.Text(), nullable=True),
        sa.Column("audio_key", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("sample_count", sa.BigInteger(), nullable=False),
        sa.Column("original_key", sa.Text(), nullable=False),
        sa.Column("original_sha256", sa.Text(), nullable=False),
        sa.Column("trim_start_ms", sa.BigInteger(), nullable=False),
        sa.Column("trim_end_ms", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["release_id"], ["release.id"], name=op.f("release_item_release_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("release_id", "recording_id", name=op.f("release_item_pkey")),
    )
    op.create_index(op.f("release_item_recording_id_idx"), "release_item", ["recording_id"], unique=False)
    op.create_index(op.f("release_item_speaker_id_idx"), "release_item", ["speaker_id"], unique=False)
    op.create_table(
        "release_seal",
        sa.Column("release_id", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.BigInteger(), nullable=False),
        sa.Column("datasheet", sa.Text(), nullable=False),
        sa.Column("credit", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["release_id"], ["release.id"], name=op.f("release_seal_release_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("release_id", "revision", name=op.f("release_seal_pkey")),
    )
    op.create_table(
        "reviewer_totals",
        sa.Column("country_code", sa.Text(), nullable=False),
        sa.Column("reviewer_id", sa.BigInteger(), nullable=False),
        sa.Column("week", sa.Date(), nullable=False),
        sa.Column("verdicts", sa.BigInteger(), nullable=False),
        sa.Column("accepted", sa.BigInteger(), nullable=False),
        sa.Column("hasty", sa.BigInteger(), nullable=False),
        sa.Column("heard_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["country_code"], ["dialect.code"], name=op.f("reviewer_totals_country_code_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["reviewer_id"], ["account.id"], name=op.f("reviewer_totals_reviewer_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("country_code", "reviewer_id", "week", name=op.f("reviewer_totals_pkey")),
    )
    op.create_table(
        "speaker",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=True),
        sa.Column("source_hash", sa.Text(), nullable=True),
        sa.Column("alias", sa.Text(), nullable=False),
        sa.Column("dialect_code", sa.Text(), nullable=False),
        sa.Column(
            "gender",
            sa.Enum("female", "male", "other", name="gender", native_enum=False, length=32),
            nullable=True,
        ),
        sa.Column(
            "age_group",
            sa.Enum(
                "teens",
                "twenties",
                "thirties",
                "forties",
                "fifties",
                "sixty_plus",
                name="agegroup",
                native_enum=False,
                length=32,
            ),
            nullable=True,
        ),
        sa.Column("paused_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["dialect_code"], ["dialect.code"], name=op.f("speaker_dialect_code_fkey")),
        sa.ForeignKeyConstraint(
            ["user_id"], ["account.id"], name=op.f("speaker_user_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("speaker_pkey")),
        sa.UniqueConstraint("source_hash", name=op.f("speaker_source_hash_key")),
        sa.UniqueConstraint("user_id", name=op.f("speaker_user_id_key")),
    )
    op.create_index("speaker_alias_idx", "speaker", [sa.literal_column("lower(alias)")], unique=False)
    op.create_index(op.f("speaker_dialect_code_idx"), "speaker", ["dialect_code"], unique=False)
    op.create_table(
        "target",
        sa.Column("dialect_code", sa.Text(), nullable=False),
        sa.Column("minutes", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["dialect_code"], ["dialect.code"], name=op.f("target_dialect_code_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("dialect_code", name=op.f("target_pkey")),
    )
    op.create_table(
        "bulk_rejection",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("recordings", sa.BigInteger(), nullable=False),
        sa.Column("reasons", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("bulk_rejection_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("bulk_rejection_pkey")),
    )
    op.create_index(op.f("bulk_rejection_speaker_id_idx"), "bulk_rejection", ["speaker_id"], unique=False)
    op.create_table(
        "confusion",
        sa.Column("evaluation_id", sa.BigInteger(), nullable=False),
        sa.Column("dialect", sa.Text(), nullable=False),
        sa.Column("unit", sa.Text(), nullable=False),
        sa.Column("rank", sa.BigInteger(), nullable=False),
        sa.Column("said", sa.Text(), nullable=False),
        sa.Column("written", sa.Text(), nullable=False),
        sa.Column("times", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["evaluation_id"],
            ["evaluation.id"],
            name=op.f("confusion_evaluation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("evaluation_id", "dialect", "unit", "rank", name=op.f("confusion_pkey")),
    )
    op.create_table(
        "consent",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("form_version", sa.BigInteger(), nullable=False),
        sa.Column("is_minor", sa.Boolean(), nullable=False),
        sa.Column("allows_synthesis", sa.Boolean(), nullable=False),
        sa.Column("allows_public_samples", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["form_version"], ["consent_form.version"], name=op.f("consent_form_version_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("consent_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("consent_pkey")),
    )
    op.create_index(op.f("consent_speaker_id_idx"), "consent", ["speaker_id"], unique=False)
    op.create_table(
        "former_speaker",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("former_speaker_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("former_speaker_pkey")),
    )
    op.create_index(op.f("former_speaker_speaker_id_idx"), "former_speaker", ["speaker_id"], unique=False)
    op.create_table(
        "note",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("read_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("note_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("note_pkey")),
    )
    op.create_index(op.f("note_speaker_id_idx"), "note", ["speaker_id"], unique=False)
    op.create_table(
        "prompt",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("batch_id", sa.BigInteger(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("duplicate_key", sa.Text(), nullable=False),
        sa.Column(
            "variety",
            sa.Enum("dialect", "msa", "classical", name="variety", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column(
            "status",
            sa.Enum(
                "pending",
                "approved",
                "rejected",
                "suspended",
                "retired",
                name="promptstatus",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("hold_reason", sa.Text(), nullable=True),
        sa.Column("rejection_reason", sa.Text(), nullable=True),
        sa.Column("approved_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("domain_code", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["batch_id"], ["batch.id"], name=op.f("prompt_batch_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["domain_code"], ["domain.code"], name=op.f("prompt_domain_code_fkey")),
        sa.PrimaryKeyConstraint("id", name=op.f("prompt_pkey")),
    )
    op.create_index(
        op.f("prompt_batch_id_status_id_idx"), "prompt", ["batch_id", "status", "id"], unique=False
    )
    op.create_index(
        op.f("prompt_duplicate_key_idx"), "prompt", ["duplicate_key"], unique=False, postgresql_using="hash"
    )
    op.create_index(
        "prompt_held_idx",
        "prompt",
        ["batch_id", "id"],
        unique=False,
        postgresql_where=sa.text("hold_reason IS NOT NULL"),
    )
    op.create_index(
        "prompt_untagged_idx", "prompt", ["id"], unique=False, postgresql_where=sa.text("domain_code IS NULL")
    )
    op.create_table(
        "prompt_draft_page",
        sa.Column("draft_id", sa.BigInteger(), nullable=False),
        sa.Column("fate", sa.Text(), nullable=False),
        sa.Column("number", sa.BigInteger(), nullable=False),
        sa.Column("lines", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["draft_id"],
            ["prompt_draft.id"],
            name=op.f("prompt_draft_page_draft_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("draft_id", "fate", "number", name=op.f("prompt_draft_page_pkey")),
    )
    op.create_table(
        "score",
        sa.Column("evaluation_id", sa.BigInteger(), nullable=False),
        sa.Column("subset", sa.Text(), nullable=False),
        sa.Column("field", sa.Text(), nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("wer_value", sa.Double(), nullable=False),
        sa.Column("wer_error", sa.Double(), nullable=True),
        sa.Column("wer_freedom", sa.Double(), nullable=True),
        sa.Column("cer_value", sa.Double(), nullable=False),
        sa.Column("cer_error", sa.Double(), nullable=True),
        sa.Column("cer_freedom", sa.Double(), nullable=True),
        sa.Column("clips", sa.BigInteger(), nullable=False),
        sa.Column("speakers", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["evaluation_id"], ["evaluation.id"], name=op.f("score_evaluation_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("evaluation_id", "subset", "field", "value", name=op.f("score_pkey")),
    )
    op.create_table(
        "speaker_score",
        sa.Column("evaluation_id", sa.BigInteger(), nullable=False),
        sa.Column("subset", sa.Text(), nullable=False),
        sa.Column("country", sa.Text(), nullable=False),
        sa.Column("speaker", sa.Text(), nullable=False),
        sa.Column("clips", sa.BigInteger(), nullable=False),
        sa.Column("word_errors", sa.BigInteger(), nullable=False),
        sa.Column("words", sa.BigInteger(), nullable=False),
        sa.Column("character_errors", sa.BigInteger(), nullable=False),
        sa.Column("characters", sa.BigInteger(), nullable=False),
        sa.Column("audio_sha256s", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.ForeignKeyConstraint(
            ["evaluation_id"],
            ["evaluation.id"],
            name=op.f("speaker_score_evaluation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "evaluation_id", "subset", "country", "speaker", name=op.f("speaker_score_pkey")
        ),
    )
    op.create_table(
        "speaker_split",
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column(
            "split",
            sa.Enum("train", "dev", "test", name="split", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column(
            "mended_from",
            sa.Enum("train", "dev", "test", name="split", native_enum=False, length=32),
            nullable=True,
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("speaker_split_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("speaker_id", name=op.f("speaker_split_pkey")),
    )
    op.create_table(
        "speaker_totals",
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("dialect_code", sa.Text(), nullable=False),
        sa.Column("pending", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("disputed", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("accepted", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("rejected", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("accepted_ms", sa.BigInteger(), server_default="0", nullable=False),
        sa.ForeignKeyConstraint(
            ["dialect_code"], ["dialect.code"], name=op.f("speaker_totals_dialect_code_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("speaker_totals_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("speaker_id", name=op.f("speaker_totals_pkey")),
    )
    op.create_index(op.f("speaker_totals_dialect_code_idx"), "speaker_totals", ["dialect_code"], unique=False)
    op.create_table(
        "tally",
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column(
            "variety",
            sa.Enum("dialect", "msa", "classical", name="variety", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column(
            "status",
            sa.Enum(
                "processing",
                "broken",
                "pending",
                "disputed",
                "accepted",
                "rejected",
                name="status",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("recordings", sa.BigInteger(), nullable=False),
        sa.Column("duration_ms", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("tally_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("speaker_id", "variety", "status", name=op.f("tally_pkey")),
    )
    op.create_table(
        "worst_clip",
        sa.Column("evaluation_id", sa.BigInteger(), nullable=False),
        sa.Column("dialect", sa.Text(), nullable=False),
        sa.Column("rank", sa.BigInteger(), nullable=False),
        sa.Column("audio_sha256", sa.Text(), nullable=False),
        sa.Column("audio_key", sa.Text(), nullable=False),
        sa.Column("said", sa.Text(), nullable=False),
        sa.Column("written", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["evaluation_id"],
            ["evaluation.id"],
            name=op.f("worst_clip_evaluation_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("evaluation_id", "dialect", "rank", name=op.f("worst_clip_pkey")),
    )
    op.create_index(op.f("worst_clip_audio_sha256_idx"), "worst_clip", ["audio_sha256"], unique=False)
    op.create_table(
        "pool_entry",
        sa.Column("prompt_id", sa.BigInteger(), nullable=False),
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("recordings", sa.BigInteger(), nullable=False),
        sa.Column("lot", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["prompt_id"], ["prompt.id"], name=op.f("pool_entry_prompt_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("prompt_id", "pool", name=op.f("pool_entry_pkey")),
    )
    op.create_index(
        op.f("pool_entry_pool_recordings_lot_idx"), "pool_entry", ["pool", "recordings", "lot"], unique=False
    )
    op.create_table(
        "prompt_dialect",
        sa.Column("dialect_code", sa.Text(), nullable=False),
        sa.Column("prompt_id", sa.BigInteger(), nullable=False),
        sa.Column("shared_by", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["dialect_code"], ["dialect.code"], name=op.f("prompt_dialect_dialect_code_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["prompt_id"], ["prompt.id"], name=op.f("prompt_dialect_prompt_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["shared_by"], ["batch.id"], name=op.f("prompt_dialect_shared_by_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("dialect_code", "prompt_id", name=op.f("prompt_dialect_pkey")),
    )
    op.create_index(op.f("prompt_dialect_prompt_id_idx"), "prompt_dialect", ["prompt_id"], unique=False)
    op.create_index(
        op.f("prompt_dialect_shared_by_idx"),
        "prompt_dialect",
        ["shared_by"],
        unique=False,
        postgresql_where=sa.text("shared_by IS NOT NULL"),
    )
    op.create_table(
        "prompt_report",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("prompt_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["prompt_id"], ["prompt.id"], name=op.f("prompt_report_prompt_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["account.id"], name=op.f("prompt_report_user_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("prompt_report_pkey")),
        sa.UniqueConstraint("prompt_id", "user_id", name=op.f("prompt_report_prompt_id_user_id_key")),
    )
    op.create_index(
        "prompt_report_open_idx",
        "prompt_report",
        ["prompt_id"],
        unique=False,
        postgresql_where=sa.text("is_open"),
    )
    op.create_index(op.f("prompt_report_user_id_idx"), "prompt_report", ["user_id"], unique=False)
    op.create_table(
        "recording",
        sa.Column("id", sa.Uuid(), nullable=False),
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("country_code", sa.Text(), nullable=False),
        sa.Column(
            "variety",
            sa.Enum("dialect", "msa", "classical", name="variety", native_enum=False, length=32),
            nullable=False,
        ),
        sa.Column(
            "status",
            sa.Enum(
                "processing",
                "broken",
                "pending",
                "disputed",
                "accepted",
                "rejected",
                name="status",
                native_enum=False,
                length=32,
            ),
            nullable=False,
        ),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.Column("deleted_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("upload_id", sa.Uuid(), nullable=True),
        sa.Column("prompt_id", sa.BigInteger(), nullable=True),
        sa.Column("consent_id", sa.BigInteger(), nullable=True),
        sa.Column("corpus_id", sa.BigInteger(), nullable=True),
        sa.Column("shown_text", sa.Text(), nullable=False),
        sa.Column("edited_text", sa.Text(), nullable=True),
        sa.Column("transcript", sa.Text(), nullable=False),
        sa.Column("original_key", sa.Text(), nullable=False),
        sa.Column("original_sha256", sa.Text(), nullable=False),
        sa.Column("codec", sa.Text(), nullable=True),
        sa.Column("trim_start_ms", sa.BigInteger(), nullable=False),
        sa.Column("trim_end_ms", sa.BigInteger(), nullable=True),
        sa.Column("audio_key", sa.Text(), nullable=True),
        sa.Column("audio_sha256", sa.Text(), nullable=True),
        sa.Column("sample_count", sa.BigInteger(), nullable=False),
        sa.Column("duration_ms", sa.BigInteger(), nullable=False),
        sa.Column("flags", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("measures", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["consent_id"], ["consent.id"], name=op.f("recording_consent_id_fkey")),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpus.id"], name=op.f("recording_corpus_id_fkey")),
        sa.ForeignKeyConstraint(["country_code"], ["dialect.code"], name=op.f("recording_country_code_fkey")),
        sa.ForeignKeyConstraint(
            ["prompt_id"], ["prompt.id"], name=op.f("recording_prompt_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("recording_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("recording_pkey")),
        sa.UniqueConstraint("speaker_id", "upload_id", name=op.f("recording_speaker_id_upload_id_key")),
    )
    op.create_index(op.f("recording_audio_sha256_idx"), "recording", ["audio_sha256"], unique=False)
    op.create_index(
        "recording_by_speaker_idx", "recording", ["speaker_id", "status", "created_at"], unique=False
    )
    op.create_index(op.f("recording_consent_id_idx"), "recording", ["consent_id"], unique=False)
    op.create_index(op.f("recording_created_at_idx"), "recording", ["created_at"], unique=False)
    op.create_index(op.f("recording_original_sha256_idx"), "recording", ["original_sha256"], unique=False)
    op.create_index(op.f("recording_prompt_id_idx"), "recording", ["prompt_id"], unique=False)
    op.create_index(
        op.f("recording_speaker_id_created_at_idx"), "recording", ["speaker_id", "created_at"], unique=False
    )
    op.create_index(
        op.f("recording_speaker_id_prompt_id_idx"), "recording", ["speaker_id", "prompt_id"], unique=False
    )
    op.create_index(
        op.f("recording_status_country_code_created_at_idx"),
        "recording",
        ["status", "country_code", "created_at"],
        unique=False,
    )
    op.create_table(
        "skip",
        sa.Column("speaker_id", sa.Uuid(), nullable=False),
        sa.Column("prompt_id", sa.BigInteger(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["prompt_id"], ["prompt.id"], name=op.f("skip_prompt_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["speaker_id"], ["speaker.id"], name=op.f("skip_speaker_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("speaker_id", "prompt_id", name=op.f("skip_pkey")),
    )
    op.create_index(op.f("skip_prompt_id_idx"), "skip", ["prompt_id"], unique=False)
    op.create_table(
        "tag",
        sa.Column("prompt_id", sa.BigInteger(), nullable=False),
        sa.Column("answer_id", sa.BigInteger(), nullable=True),
        sa.Column(
            "review",
            sa.Enum("unsure", "refused", "invalid", "sample", name="review", native_enum=False, length=32),
            nullable=True,
        ),
        sa.Column("labels", postgresql.ARRAY(sa.Text()), nullable=True),
        sa.Column("labelled_by", sa.BigInteger(), nullable=True),
        sa.Column("labelled_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(["answer_id"], ["tagging_answer.id"], name=op.f("tag_answer_id_fkey")),
        sa.ForeignKeyConstraint(
            ["labelled_by"], ["account.id"], name=op.f("tag_labelled_by_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["prompt_id"], ["prompt.id"], name=op.f("tag_prompt_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("prompt_id", name=op.f("tag_pkey")),
    )
    op.create_index(
        "tag_labelled_idx", "tag", ["prompt_id"], unique=False, postgresql_where=sa.text("labels IS NOT NULL")
    )
    op.create_index(
        "tag_to_review_idx",
        "tag",
        ["prompt_id"],
        unique=False,
        postgresql_where=sa.text("review IS NOT NULL AND labels IS NULL"),
    )
    op.create_table(
        "lease",
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("reviewer_id", sa.BigInteger(), nullable=False),
        sa.Column("claimed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["recording_id"], ["recording.id"], name=op.f("lease_recording_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reviewer_id"], ["account.id"], name=op.f("lease_reviewer_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("recording_id", name=op.f("lease_pkey")),
    )
    op.create_table(
        "release_checked_audio",
        sa.Column("release_id", sa.BigInteger(), nullable=False),
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["recording_id"],
            ["recording.id"],
            name=op.f("release_checked_audio_recording_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["release_id"],
            ["release.id"],
            name=op.f("release_checked_audio_release_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "release_id", "recording_id", "sha256", name=op.f("release_checked_audio_pkey")
        ),
    )
    op.create_index(
        op.f("release_checked_audio_recording_id_idx"),
        "release_checked_audio",
        ["recording_id"],
        unique=False,
    )
    op.create_table(
        "second_review",
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("country_code", sa.Text(), nullable=False),
        sa.Column("first_reviewer_id", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(
            ["country_code"], ["dialect.code"], name=op.f("second_review_country_code_fkey")
        ),
        sa.ForeignKeyConstraint(
            ["first_reviewer_id"],
            ["account.id"],
            name=op.f("second_review_first_reviewer_id_fkey"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["recording_id"],
            ["recording.id"],
            name=op.f("second_review_recording_id_fkey"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("recording_id", name=op.f("second_review_pkey")),
    )
    op.create_table(
        "verdict",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("recording_id", sa.Uuid(), nullable=False),
        sa.Column("reviewer_id", sa.BigInteger(), nullable=True),
        sa.Column(
            "decision",
            sa.Enum("accept", "reject", "unsure", name="decision", native_enum=False, length=32),
            nullable=True,
        ),
        sa.Column("replaces_id", sa.BigInteger(), nullable=True),
        sa.Column("reasons", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("comment", sa.Text(), nullable=False),
        sa.Column("transcript", sa.Text(), nullable=True),
        sa.Column("quorum", sa.BigInteger(), nullable=False),
        sa.Column("is_ruling", sa.Boolean(), nullable=False),
        sa.Column("is_second", sa.Boolean(), nullable=False),
        sa.Column("is_hasty", sa.Boolean(), nullable=False),
        sa.Column("bulk_id", sa.BigInteger(), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(
            ["bulk_id"], ["bulk_rejection.id"], name=op.f("verdict_bulk_id_fkey"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["recording_id"], ["recording.id"], name=op.f("verdict_recording_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["replaces_id"], ["verdict.id"], name=op.f("verdict_replaces_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reviewer_id"], ["account.id"], name=op.f("verdict_reviewer_id_fkey"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("verdict_pkey")),
    )
    op.create_index(
        op.f("verdict_bulk_id_idx"),
        "verdict",
        ["bulk_id"],
        unique=False,
        postgresql_where=sa.text("bulk_id IS NOT NULL"),
    )
    op.create_index(op.f("verdict_recording_id_idx"), "verdict", ["recording_id"], unique=False)
    op.create_index(
        op.f("verdict_replaces_id_idx"),
        "verdict",
        ["replaces_id"],
        unique=True,
        postgresql_where=sa.text("replaces_id IS NOT NULL"),
    )
    op.create_index(op.f("verdict_reviewer_id_idx"), "verdict", ["reviewer_id"], unique=False)
    op.create_index(
        "verdict_second_idx", "verdict", ["id"], unique=False, postgresql_where=sa.text("is_second")
    )

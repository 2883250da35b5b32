"""A merged speaker keeps the hash of their name in a corpus"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("former_speaker", sa.Column("source_hash", sa.Text(), nullable=True))
    op.create_unique_constraint(op.f("former_speaker_source_hash_key"), "former_speaker", ["source_hash"])

"""An index of the deleted takes, which the removal list names"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_index(
        "recording_deleted_idx", "recording", ["id"], postgresql_where=sa.text("deleted_at IS NOT NULL")
    )

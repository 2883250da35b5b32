"""Measuring what a model costs, on recordings that had to be transcribed anyway.

The leaderboard's method is one clip at a time, after five that warm the model up. So a model's first
run on a device begins that way, and goes on in batches.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from karawan.evaluation.models import Efficiency
from karawan.evaluation.targets import Clip
from karawan.evaluation.transcription import Reply, Setup

WARM_UP_CLIPS = 5

_MIN_MEASURED_CLIPS = 3
_MAX_MEASURED_CLIPS = 50


def sample(session: Session, recognizer_id: int, setup: Setup, new: Sequence[Clip]) -> list[Clip]:
    """Choose the clips to transcribe singly. There are none if this model was measured on this device."""
    measured = select(Efficiency.single_clips).filter_by(recognizer_id=recognizer_id, device=setup.device)
    wanted = min(_MAX_MEASURED_CLIPS, (len(new) - WARM_UP_CLIPS) // 3)
    if wanted < _MIN_MEASURED_CLIPS or session.scalar(measured):
        return []
    # Checksums are as good as a random order, and the same for every model.
    return sorted(new, key=lambda clip: clip.sha256)[: WARM_UP_CLIPS + wanted]


def record(session: Session, recognizer_id: int, setup: Setup, reply: Reply[Clip], *, single: bool) -> None:
    audio_s = sum(clip.seconds for clip, heard in reply.results if not heard.error)
    if not audio_s:
        return
    sums: dict[str, Any] = {"batched_audio_s": audio_s, "batched_wall_s": reply.seconds}
    if single:
        sums = {"single_audio_s": audio_s, "single_wall_s": reply.seconds}
        sums |= {"single_clips": 1, "single_peak_bytes": reply.inference_bytes or 0}
    row = {"recognizer_id": recognizer_id, "device": setup.device}
    session.execute(
        insert(Efficiency)
        .values(**row, **sums, model_bytes=setup.model_bytes)
        .on_conflict_do_update(
            index_elements=list(row), set_={name: getattr(Efficiency, name) + sums[name] for name in sums}
        )
    )

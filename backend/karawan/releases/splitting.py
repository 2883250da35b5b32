"""Cutting one country's speakers into dev and test."""

import uuid
from collections.abc import Mapping

from karawan.releases.models import Split


def assign(durations: Mapping[uuid.UUID, int], earlier: Mapping[uuid.UUID, Split]) -> dict[uuid.UUID, Split]:
    """Return every speaker's split. Those in `earlier` keep theirs, and the rest even out the halves."""
    splits = {speaker: earlier[speaker] for speaker in durations if speaker in earlier}
    totals = {
        split: sum(durations[speaker] for speaker, given in splits.items() if given is split)
        for split in (Split.TEST, Split.DEV)
    }
    for speaker in sorted(durations.keys() - splits.keys(), key=lambda each: (-durations[each], each)):
        splits[speaker] = min(totals, key=totals.__getitem__)
        totals[splits[speaker]] += durations[speaker]
    return splits

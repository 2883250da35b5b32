"""The sentences that volunteers read."""

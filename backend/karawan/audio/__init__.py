"""Decoding, converting and measuring audio. Needs no database."""

# Samples per second of all derived audio.
RATE = 16_000

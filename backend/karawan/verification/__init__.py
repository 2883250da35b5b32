"""Verdicts on recordings, and the queue that hands recordings to reviewers."""

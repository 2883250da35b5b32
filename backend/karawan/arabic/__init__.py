"""The three forms of Arabic text: for display, for finding duplicates, and for scoring."""

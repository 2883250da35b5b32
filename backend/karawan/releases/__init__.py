"""Frozen, versioned cuts of the verified corpus."""

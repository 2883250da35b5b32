"""Whether storage can take a recording now."""

from karawan.core.context import Context

PROBE_KEY = "probe"


def require_storage(context: Context) -> None:
    """Raise OSError unless a file can be written."""
    context.storage.put(PROBE_KEY, bytes(4096))

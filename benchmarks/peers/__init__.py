"""The programs that Karawan is timed beside."""

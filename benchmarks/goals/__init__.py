"""Each module here has a `run()` that yields a `Result` for each goal that it measures."""

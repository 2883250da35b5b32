"""Running a campaign safely: backups, checks and metrics."""

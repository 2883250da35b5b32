"""What every feature stands on: settings, the database, storage and jobs."""

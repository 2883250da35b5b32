"""The corpus in tables and charts, live or for a release."""

"""The arithmetic behind each table and figure. Needs no database."""

"""Word and character error rates. Needs no database."""

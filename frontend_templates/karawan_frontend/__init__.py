"""Templates, static files and translation catalogues."""

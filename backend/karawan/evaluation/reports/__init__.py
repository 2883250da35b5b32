"""An evaluation's reports: each page, and the tables and charts on it. Pages and the CLI share them."""

"""Tables and charts, as pages show them and as people download them. Needs no database."""

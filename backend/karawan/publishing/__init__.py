"""What leaves the team: datasheets, exports in each format, and researchers' downloads."""

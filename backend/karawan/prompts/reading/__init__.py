"""Getting raw lines out of the files that leads bring."""

"""Speech recorded elsewhere, brought in as recordings."""

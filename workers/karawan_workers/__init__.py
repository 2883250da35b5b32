"""The Celery application, and the standalone scripts that run models."""

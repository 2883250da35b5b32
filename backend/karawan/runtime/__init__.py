"""Brings a campaign up in a process: its database, schema and job workers."""

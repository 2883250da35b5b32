"""Speakers' rights over their data: a copy of it, its withdrawal, and one id for one person."""

"""Logging, launching and tuning this process."""

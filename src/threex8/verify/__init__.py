"""Formal validation."""

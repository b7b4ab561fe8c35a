"""Filling fields, a module to a kind, and uploading files."""

"""Tells a challenge from content, and hands a tab to the person."""

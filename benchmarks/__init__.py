"""Measures cdp-proxy beside raw CDP and agent-browser: `python -m benchmarks --help`."""

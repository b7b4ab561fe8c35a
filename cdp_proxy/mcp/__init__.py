"""MCP over stdio: a client of the one shared daemon."""

"""The daemon's HTTP interface: guard, endpoints, OpenAPI and lifecycle."""

"""The sole owner of the socket to the browser."""

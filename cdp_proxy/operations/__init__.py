"""What a caller can ask for: thin handlers, a module to a family."""

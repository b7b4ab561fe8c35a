"""Rules with no I/O: whose a tab is, and which addresses an operation may touch."""

"""The person's view of what agents are doing. static/ is served as it is."""

"""One module a section. Each has `run(rig, report)`, and its docstring is printed above its tables."""

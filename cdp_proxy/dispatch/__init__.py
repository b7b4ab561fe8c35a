"""How an operation is declared and run: caller, policy, pause, deadline, result and feed."""

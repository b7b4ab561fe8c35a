"""The daemon's side: connects to a relay, and confines the callers that come through it."""

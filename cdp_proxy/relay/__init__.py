"""The relay, and the daemon's side of it. A daemon with no CDP_RELAY_URL imports none of this."""

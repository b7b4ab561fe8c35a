"""What the relay and a daemon share: frames, links, keys and errors."""

"""Real mouse and keyboard input, and what it caused."""

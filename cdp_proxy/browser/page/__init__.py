"""One tab: its sessions, frames, navigation, evaluation, painting and settling, and calls to injected/."""

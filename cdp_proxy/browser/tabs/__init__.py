"""Which tabs exist and which is in front; opening and closing them; their pop-ups and downloads."""

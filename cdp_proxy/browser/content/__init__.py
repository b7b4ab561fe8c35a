"""What a page shows: snapshots, Markdown, screenshots and PDFs."""

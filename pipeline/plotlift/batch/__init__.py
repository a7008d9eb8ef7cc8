"""Many files in, one output folder out: resumable, and the same bytes however the work is spread."""

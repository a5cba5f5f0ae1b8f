"""Long work that is queued: its kinds, and how it is stored."""

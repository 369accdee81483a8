"""Reading items from the project, and writing takes into it."""

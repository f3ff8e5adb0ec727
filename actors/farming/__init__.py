"""Growing things: what each plant needs, where there is ground for it, and the work on a field."""

"""One module for each kind of job. See `actors.jobs.kind`."""

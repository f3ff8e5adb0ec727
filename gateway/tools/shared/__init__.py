"""Arguments and results that several tools share."""

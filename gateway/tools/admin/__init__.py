"""Tools that set up and inspect the bot."""

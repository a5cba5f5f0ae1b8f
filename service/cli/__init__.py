"""The subcommands that run the service, and those that work on its store."""

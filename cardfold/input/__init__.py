"""Reading what users send, alike over HTTP, on the command line and from Python."""

"""Starting and watching the service's processes on one machine."""

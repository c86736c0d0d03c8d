"""What runs on the host. Until `server` starts, there may be nothing but the standard library."""

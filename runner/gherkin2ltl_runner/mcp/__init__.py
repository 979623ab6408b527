"""The Model Context Protocol server, through which a coding agent writes and runs scenarios."""

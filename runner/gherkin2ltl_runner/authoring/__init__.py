"""Serves the studio, the language server and the MCP server: drafts, the live app, and the sentences that it takes."""

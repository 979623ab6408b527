"""What the studio, the language server and the MCP server share: drafts, the live app, and the sentences that it takes."""

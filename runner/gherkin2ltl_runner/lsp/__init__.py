"""The language server: problems, fixes, completion, meanings and definitions, in any editor."""

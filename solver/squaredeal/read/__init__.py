"""Text, JSON, workbooks and photographs become a draft, and a draft a puzzle. Nothing here solves one."""

"""Reading without an output folder: for Python, `plotlift read` and the MCP server.

Nothing is imported here, since `functions` and `figures` load pandas, which the other two ways in do without.
"""

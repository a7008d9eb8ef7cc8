"""plotlift as tools for an agent, by the Model Context Protocol. Only `server` needs the SDK."""

"""JSON, JSON Lines and YAML."""

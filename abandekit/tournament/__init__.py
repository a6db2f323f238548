"""The standings of an event."""

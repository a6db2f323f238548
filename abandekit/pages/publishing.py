"""Publishing an event."""


def publish() -> None:
    pass

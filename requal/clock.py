"""Times are in UTC."""

from datetime import UTC, datetime


def in_utc(now: datetime | None) -> datetime:
    """The present unless a time is given. One without a zone is taken as UTC."""
    return (now.replace(tzinfo=now.tzinfo or UTC) if now else datetime.now(UTC)).astimezone(UTC)

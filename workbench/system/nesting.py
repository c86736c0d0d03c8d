"""Measuring how deeply parsed input is nested, before anything recursive walks it."""


def is_deeper_than(levels: int, value: object) -> bool:
    """A flat list or table is one level deep."""
    layer = [value]
    for _ in range(levels + 1):
        containers = [item for item in layer if isinstance(item, dict | list)]
        if not containers:
            return False
        layer = [item for each in containers for item in (each.values() if isinstance(each, dict) else each)]
    return True

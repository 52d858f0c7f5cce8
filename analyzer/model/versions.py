"""Versions of Kubernetes."""


def version_numbers(version: str) -> tuple[int, ...]:
    """Major, minor and patch, as far as they can be read."""
    numbers = []
    for part in version.removeprefix("v").replace("+", "-").partition("-")[0].split(".")[:3]:
        if not (part.isascii() and part.isdigit() and len(part) < 9):
            break
        numbers.append(int(part))
    return tuple(numbers)

"""kubesnap as a library. What `__all__` names is public; every submodule is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

from analyzer.version import __version__ as __version__

if TYPE_CHECKING:
    from analyzer.api import *  # noqa: F403
else:
    # Resolved on first use, so that a command pays only for the modules that it needs.
    def __getattr__(name):
        api = import_module("analyzer.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
        raise AttributeError(f"module 'analyzer' has no attribute {name!r}")

    def __dir__():
        return [*__getattr__("__all__"), "__version__"]

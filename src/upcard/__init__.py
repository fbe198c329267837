"""Upcard: learn, solve, simulate and practise blackjack strategies.

The names in `__all__` are the public interface, and every submodule is private. Each name is imported on first use,
from the module that `__init__.pyi` gives for it.
"""

import lazy_loader

from upcard.registration import register_environments

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

register_environments()

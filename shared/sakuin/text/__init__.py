"""Reading text: cleaning, segmenting it into terms, and finding keyword mentions.

The names in `__init__.pyi` load on first use, so that `keyword_key` needs no NumPy or Sudachi.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

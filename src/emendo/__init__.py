"""Find and fix errors in text, offline, on a CPU."""

from typing import TYPE_CHECKING

from emendo.errors import EmendoError, InputError, ModelError
from emendo.text.edit import Correction, Edit

__all__ = ["Correction", "Corrector", "Edit", "EmendoError", "InputError", "ModelError", "correct"]

if TYPE_CHECKING:
    from emendo.correcting.corrector import Corrector, correct
else:

    def __getattr__(name):
        """Import the corrector on first use, so that `emendo --help` does not wait for it."""
        if name not in ("Corrector", "correct"):
            raise AttributeError(f"module 'emendo' has no attribute {name!r}")
        from emendo.correcting import corrector

        return getattr(corrector, name)

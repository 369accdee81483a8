"""The user's standard folders, as one value, so that every system's rules can be tried on any."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs


@dataclass(frozen=True)
class Places:
    system: str  # as in sys.platform
    home: Path
    config: Path  # %APPDATA% on Windows
    local_config: Path  # %LOCALAPPDATA% on Windows
    documents: Path

    @classmethod
    def here(cls) -> Self:
        return cls(
            sys.platform,
            Path.home(),
            platformdirs.user_config_path(roaming=True),
            platformdirs.user_config_path(),
            platformdirs.user_documents_path(),
        )

"""The music core, corpora, model families and their evaluation."""

import os

# Nothing leaves the user's machine. These libraries report on their use unless told otherwise before they load, and
# every door imports this package first. Child processes inherit the settings.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # the hub is asked only when the emotion model is retrained

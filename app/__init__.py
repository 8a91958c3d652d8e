"""The core: plain Python, with no Qt."""

import os

# These libraries report to their makers unless told otherwise before they load. Every process of ours, children and the
# packaged app included, imports this package first.
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
os.environ.update(NO_TELEMETRY)

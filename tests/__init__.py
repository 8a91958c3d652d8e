# Before any test or benchmark loads a library, since this switches their telemetry off.
import autoclawd.app  # noqa: F401

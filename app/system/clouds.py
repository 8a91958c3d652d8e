"""Amazon Bedrock and Google Vertex AI. The variables that Claude Code documents choose them, and it signs in itself."""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path


class Cloud(StrEnum):
    """A cloud that serves Claude in place of Anthropic's API."""

    BEDROCK = "Amazon Bedrock"
    VERTEX = "Google Vertex AI"

    @property
    def switch(self) -> str:
        return f"CLAUDE_CODE_USE_{self.name}"

    @property
    def prefixes(self) -> tuple[str, ...]:
        """How the names of its variables begin."""
        own = (self.switch, f"CLAUDE_CODE_SKIP_{self.name}_AUTH", f"ANTHROPIC_{self.name}_")
        return (*own, *_PREFIXES[self])

    @property
    def sign_in(self) -> str:
        if self is Cloud.BEDROCK:
            return "Renew your AWS credentials (`aws sso login`), and check their access to the model"
        return "Run `gcloud auth application-default login`, and check the project's access to the model"

    def url(self, environment: Mapping[str, str]) -> str:
        """For the ledger. With no region in the environment, Claude Code finds one."""
        if own := environment.get(f"ANTHROPIC_{self.name}_BASE_URL"):
            return own
        if self is Cloud.BEDROCK:
            region = environment.get("AWS_REGION") or environment.get("AWS_DEFAULT_REGION")
            return f"https://bedrock-runtime.{region}.amazonaws.com" if region else "https://amazonaws.com"
        region = environment.get("CLOUD_ML_REGION", "")
        return f"https://{region}-aiplatform.googleapis.com" if "-" in region else "https://aiplatform.googleapis.com"


_PREFIXES = {
    Cloud.BEDROCK: ("AWS_", "ANTHROPIC_SMALL_FAST_MODEL_AWS_REGION"),
    Cloud.VERTEX: (
        *("GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_", "GOOGLE_EXTERNAL_ACCOUNT_", "GCLOUD_PROJECT", "CLOUDSDK_"),
        *("CLOUD_ML_REGION", "VERTEX_REGION_", "GCE_METADATA_", "METADATA_SERVER_DETECTION"),
    ),
}
# Each names a file or a folder of credentials, which need not lie in the user's folder.
CREDENTIAL_FILES = (
    *("AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE", "AWS_WEB_IDENTITY_TOKEN_FILE"),
    *("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", "GOOGLE_APPLICATION_CREDENTIALS", "CLOUDSDK_CONFIG"),
    "CLAUDE_CODE_CLIENT_KEY",
)


def chosen_cloud(environment: Mapping[str, str]) -> Cloud | None:
    on = ("1", "true", "yes", "on")
    return next((cloud for cloud in Cloud if environment.get(cloud.switch, "").strip().lower() in on), None)


def credential_files(variables: Mapping[str, str]) -> dict[str, Path]:
    """As whole paths, since Claude Code works in another folder."""
    return {name: Path(variables[name]).expanduser().absolute() for name in CREDENTIAL_FILES if variables.get(name)}

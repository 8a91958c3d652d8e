import base64
import json
import random
import string

import pytest

from autoclawd.app.domain.secret_files import HEAD_BYTES, has_secret_name, is_secret_file

chance = random.Random(1)


def jumble(length):
    return "".join(chance.choices(string.ascii_letters + string.digits, k=length))


def block(kind):
    return f"-----BEGIN {kind}-----\n{base64.encodebytes(chance.randbytes(300)).decode()}-----END {kind}-----\n"


@pytest.mark.parametrize(
    "path",
    [
        *(
            ".env",
            ".env.production",
            "api/.ENV.Staging",
            ".env-prod",
            ".envrc",
            "prod.env",
            "prod.env.bak",
            ".dev.vars",
        ),
        *("id_rsa", "keys/id_ed25519_work", "deploy_rsa", "tls/server.pem", "config/master.key", "release.jks"),
        *(".npmrc", ".pypirc", ".netrc", ".git-credentials", ".aws/config", ".docker/config.json", "kubeconfig"),
        *("credentials.json", "gcp-credentials.json", "secrets.prod.yaml", "client_secret_12.apps.json"),
        *(
            "terraform.tfstate",
            "infra/terraform.tfstate.backup",
            "prod.auto.tfvars",
            "passwords.txt",
            "openai_api_key.txt",
        ),
    ],
)
def test_a_secret_is_known_by_its_name(path):
    assert has_secret_name(path)
    assert is_secret_file(path, b"anything")


@pytest.mark.parametrize(
    "path",
    [
        *(".env.example", ".env.production.sample", "example.env", ".env.template", ".env.dist", ".envrc.tpl"),
        *("credentials.example.json", "terraform.tfvars.example", "id_rsa.pub", "src/vite.env.d.ts", "secrets.py"),
        *("environment.yml", "docs/credentials.md", "keyboard.json", "env/readme"),
    ],
)
def test_examples_and_source_are_not_secrets(path):
    assert not is_secret_file(path, b"API_KEY=put-yours-here\n")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("deploy", block("OPENSSH PRIVATE KEY")),
        ("backup.asc", block("PGP PRIVATE KEY BLOCK").replace("-\n", "-\nVersion: GnuPG v2\n\n", 1)),
        ("both.crt", block("CERTIFICATE") + block("EC PRIVATE KEY")),
        ("shop-4f2a.json", json.dumps({"type": "service_account", "private_key": block("PRIVATE KEY")})),
        ("state.json", json.dumps({"version": 4, "terraform_version": "1.9.0", "serial": 3}, indent=2)),
        ("scratch.py", f"client = Client('sk-ant-api03-{jumble(90)}')"),
        (".env.example", f"GITHUB_TOKEN=ghp_{jumble(36)}"),
        ("live.settings", "# production\nexport HOST=db\nexport DB_PASSWORD='plum-harbour'\n"),
        ("config.yml", f"database:\n  password: {jumble(20)}7\n"),
        ("notes.txt", f"postgres://shop:{jumble(20)}7@db.internal/shop"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_secret_is_known_by_what_it_holds(path, text, encoding):
    assert is_secret_file(path, text.replace("\n", "\r\n").encode(encoding))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("ca.pem", block("CERTIFICATE")),
        ("keys.py", 'HEADER = "-----BEGIN PRIVATE KEY-----"\npassword = form["password"]'),
        ("README.md", "export GITHUB_TOKEN=ghp_" + "x" * 36 + "\nAKIAIOSFODNN7EXAMPLE"),
        ("compose.yml", "POSTGRES_PASSWORD: postgres\nTOKEN: ${{ secrets.TOKEN }}\nurl: postgres://app:secret@db"),
        ("en.json", '{"password": "Password", "token": "accessToken"}'),
        ("style.css", ".task-list-item-with-a-very-long-name-indeed-2 {}"),
        ("build.vars", "MAX_TOKEN=4096\nAPI_KEY=\nSECRET=$FROM_CI\n"),
    ],
)
def test_talk_of_secrets_is_not_one(path, text):
    assert not is_secret_file(path, text.encode())


def test_certificates_that_were_not_read_to_their_end_may_hide_a_key():
    assert is_secret_file("chain.pem", (block("CERTIFICATE") * 400).encode()[:HEAD_BYTES])

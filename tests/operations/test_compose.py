import json
import os
import subprocess

from tests.support import needs

SECRETS = {"POSTGRES_PASSWORD": "a" * 32, "REDIS_PASSWORD": "b" * 32}


def compose(**variables):
    command = [
        needs.program("docker-compose"),
        "--env-file",
        os.devnull,
        "--profile",
        "gpu",
        "config",
        "--format",
        "json",
    ]
    return subprocess.run(command, cwd=needs.ROOT, env=variables, capture_output=True, text=True)


def test_the_file_is_valid_and_only_the_proxy_is_exposed():
    result = compose(DOMAIN="speech.example.org", **SECRETS)
    assert result.returncode == 0, result.stderr
    services = json.loads(result.stdout)["services"]
    assert [name for name, service in services.items() if service.get("ports")] == ["proxy"]
    assert services["web"]["environment"]["KARAWAN_PUBLIC_URL"] == "https://speech.example.org"


def test_no_secret_has_a_default():
    for left_out in SECRETS:
        others = {name: value for name, value in SECRETS.items() if name != left_out}
        assert f"Set {left_out}" in compose(DOMAIN="speech.example.org", **others).stderr

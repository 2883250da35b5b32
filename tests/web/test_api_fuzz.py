"""No request that fits or breaks the API's own description gets a server error."""

import json
import subprocess
import sys
from pathlib import Path

import pytest


def test_schemathesis_finds_no_server_error(server, make, tmp_path):
    speaker = make.speaker(role="admin")
    prompt = make.prompt()
    recording = make.recording(make.speaker(), prompt=prompt)
    # With real ids in their paths, requests get past "not found" to the rules behind it.
    known = {"recording_id": str(recording.id), "prompt_id": prompt.id}
    lines = [f'"path.{name}" = {json.dumps(value)}' for name, value in known.items()]
    (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/api/openapi.json"]
    command += [
        "--header",
        f"Authorization: Bearer {make.token(speaker.user)}",
        "--checks",
        "not_a_server_error",
    ]
    command += ["--seed", "1", "--max-examples", "25", "--phases", "coverage,fuzzing", "--no-color"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout[-6000:] + result.stderr


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"[" * 100_000, 400), (b'{"decision": "' + b"a" * 2_000_000, 413), (b"\xff\xfe{", 400)],
    ids=["deep", "large", "not text"],
)
def test_a_body_past_the_limits_is_refused(client, make, body, status):
    path = f"/api/recordings/{make.recording(make.speaker()).id}/verdicts"
    answer = client(make.user("reviewer")).post(
        path, content=body, headers={"content-type": "application/json"}
    )
    assert answer.status_code == status

"""The recipe in docs/https.md, run on loopback with Caddy's own certificate."""

import re
import ssl
import subprocess
from contextlib import suppress
from types import SimpleNamespace

import httpx2
import pytest

from karawan.accounts import passwords
from tests.support import needs
from tests.support.people import invite, join, who
from tests.support.processes import Server, eventually, free_port


def trial_caddyfile():
    """Return the documented Caddyfile, with the additions that the page gives for a trial."""
    page = (needs.ROOT / "docs" / "https.md").read_text(encoding="utf-8")
    caddyfile, trial_options = re.findall(r"```caddyfile\n(.+?)```", page, re.DOTALL)
    caddyfile = caddyfile.replace("\tlog {", trial_options + "\tlog {")
    caddyfile = caddyfile.replace("\treverse_proxy", "\ttls internal\n\treverse_proxy")
    # Without these, Caddy would call a certificate authority or change the trust store.
    assert all(line in caddyfile for line in ("tls internal", "skip_install_trust", "default_bind 127.0.0.1"))
    return caddyfile


@pytest.fixture
def site(karawan, tmp_path):
    program, url = needs.program("caddy"), f"https://127.0.0.1:{free_port()}"
    (tmp_path / "Caddyfile").write_text(trial_caddyfile())
    karawan.env["KARAWAN_PUBLIC_URL"] = url
    server = Server(karawan)
    server.port = free_port()
    variables = {"KARAWAN_PUBLIC_URL": url, "UPSTREAM": f"127.0.0.1:{server.port}", "HOME": str(tmp_path)}
    variables["XDG_DATA_HOME"] = str(tmp_path)
    root, log = tmp_path / "caddy/pki/authorities/local/root.crt", tmp_path / "caddy.log"

    def browser():
        trusting = ssl.create_default_context(cafile=root)
        headers = {"origin": url, "accept-language": "en"}
        return httpx2.Client(
            base_url=url, verify=trusting, headers=headers, follow_redirects=True, trust_env=False, timeout=60
        )

    def is_up():
        with suppress(OSError, httpx2.TransportError):
            return browser().get("/healthz").is_success

    with (
        server,
        log.open("w") as errors,
        subprocess.Popen([program, "run"], cwd=tmp_path, env=variables, stderr=errors) as caddy,
    ):
        try:
            eventually(is_up)
            yield SimpleNamespace(url=url, server=server, browser=browser, log=log)
        finally:
            caddy.kill()


def test_the_documented_caddyfile_serves_a_campaign(site):
    admin, phone = site.browser(), site.browser()
    admin.post(site.server.links["admin"])
    link = invite(admin)
    assert link.startswith(f"{site.url}/join/")

    # With no Origin to go by, the flag shows that Karawan has learned of HTTPS from Caddy.
    del phone.headers["origin"]
    answer = join(phone, link, alias="Hudhud")
    assert "Secure" in answer.headers["set-cookie"]
    assert answer.headers["strict-transport-security"] == "max-age=31536000"
    assert who(phone) == "Hudhud"

    # A caller cannot get more tries by claiming another address.
    for number in range(passwords.TRIES_BY_NAME_AND_ADDRESS.times + 1):
        claim = {"x-forwarded-for": f"192.0.2.{number}"}
        guess = phone.post("/sign-in", data={"name": "admin", "password": "guess"}, headers=claim)
    assert guess.status_code == 429

    site.server.process.terminate()
    site.server.process.communicate(timeout=60)
    assert phone.get(link).status_code == 502
    assert link.rpartition("/")[2] not in site.log.read_text()

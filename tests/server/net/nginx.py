"""A server behind a real nginx, with TLS and under a path, as docs/reference/server.md says."""

import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.manual import DOCS, blocks
from tests.server.net.test_listener import logged_server
from tests.support import eventually

(BLOCK,) = blocks((DOCS / "reference" / "server.md").read_text(), "nginx")
_CERTIFY = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
    "-addext subjectAltName=IP:127.0.0.1 -keyout example.org.key -out example.org.pem"
)


@contextmanager
def behind_nginx(folder, *options, block=BLOCK):
    """The server, with its public `url` and the file of its `certificate`."""
    if not (shutil.which("nginx") and shutil.which("openssl")):
        pytest.skip("nginx or openssl is not installed")
    subprocess.run(_CERTIFY.split(), cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url = f"https://127.0.0.1:{port}/mine/"

    def answers():
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
            return True

    with logged_server(folder, "--public-url", url, *options) as server:
        server.url, server.certificate = url, str(folder / "example.org.pem")
        block = block.replace("127.0.0.1:9000", server.address).replace("/etc/ssl", str(folder))
        block = block.replace("listen 443", f"listen 127.0.0.1:{port}")
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {}"
            f"http {{ access_log off; {scratch} {block} }}"
        )
        with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                eventually(answers)
                yield server
            finally:
                nginx.terminate()

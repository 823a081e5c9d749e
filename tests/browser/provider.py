"""An OpenID Connect provider on loopback that signs in anyone who asks."""

import contextlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

KEY = RSAKey.generate_key(2048, {"kid": "test"})
USER = {"sub": "1"}
"""Who the next person to sign in is."""


class _Handler(BaseHTTPRequestHandler):
    def _reply(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    @property
    def issuer(self):
        return f"http://127.0.0.1:{self.server.server_port}"

    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        if address.path == "/authorize":
            back = urlencode({"code": query["nonce"], "state": query["state"]})
            return self._reply({}, 302, Location=f"{query['redirect_uri']}?{back}")
        if address.path == "/keys":
            return self._reply({"keys": [KEY.as_dict(private=False)]})
        paths = {"issuer": "", "authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
        return self._reply({name: self.issuer + path for name, path in paths.items()})

    def do_POST(self):
        form, now = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode())), int(time.time())
        claims = {
            "iss": self.issuer,
            "sub": USER["sub"],
            "aud": "splitscope",
            "iat": now,
            "exp": now + 600,
            "nonce": form["code"],
        }
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims, KEY)
        self._reply({"access_token": "unused", "token_type": "Bearer", "id_token": token})

    def log_message(self, *arguments):
        pass


@contextlib.contextmanager
def provider():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()

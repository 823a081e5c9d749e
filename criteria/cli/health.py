"""`python -m criteria.cli.health` succeeds if the app on this machine is ready. It is the container's health check."""

import os
import sys
import tomllib
from http.client import HTTPConnection, HTTPException
from pathlib import Path


def _setting(variable: str, option: str, default: str) -> str:
    try:
        configured = tomllib.loads(Path(".streamlit/config.toml").read_text(encoding="utf-8")).get("server", {})
    except (OSError, ValueError):
        configured = {}
    return os.environ.get(variable) or str(configured.get(option, default))


def is_healthy() -> bool:
    base = _setting("STREAMLIT_SERVER_BASE_URL_PATH", "baseUrlPath", "").strip("/")
    server = HTTPConnection("127.0.0.1", int(_setting("STREAMLIT_SERVER_PORT", "port", "8501")), timeout=4)
    try:
        server.request("GET", f"/{base}/_stcore/health?ready" if base else "/_stcore/health?ready")
        return server.getresponse().status == 200
    except (OSError, HTTPException):
        return False


if __name__ == "__main__":
    sys.exit(not is_healthy())

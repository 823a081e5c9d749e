"""`python -m criteria.cli.health` succeeds if the app on this machine answers. It is the container's health check."""

import os
import sys
from http.client import HTTPConnection


def is_healthy() -> bool:
    base = os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/")
    server = HTTPConnection("127.0.0.1", int(os.environ.get("STREAMLIT_SERVER_PORT", "8501")), timeout=4)
    try:
        server.request("GET", f"/{base}/_stcore/health" if base else "/_stcore/health")
        return server.getresponse().status == 200
    except OSError:
        return False


if __name__ == "__main__":
    sys.exit(not is_healthy())

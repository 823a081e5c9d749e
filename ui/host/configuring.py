"""Streamlit's settings: the host's come before ours. Run as a script, this is the `streamlit` command with that order.

Streamlit lets the `config.toml` beside `app.py`, which holds our defaults, override the one in the working folder.
"""

import copy
import gc
import os
import socket
import sys
from pathlib import Path

from streamlit import config, net_util

from criteria.cli.launch import become
from criteria.dataset.catalogue import APP_FOLDER
from criteria.limits import limits

_FILE = Path(".streamlit", "config.toml")
_ABOVE_FILES = config._DEFINED_BY_ENV_VAR, config._DEFINED_BY_FLAG


def _is_ours(option: config.ConfigOption) -> bool:
    return os.path.realpath(option.where_defined) == os.path.realpath(APP_FOLDER / _FILE)


def _put_the_hosts_first() -> None:
    options, hosts = config.get_config_options(), Path.cwd() / _FILE
    if hosts.is_file():
        settled = {key: copy.copy(option) for key, option in options.items() if not _is_ours(option)}
        config._update_config_with_toml(hosts.read_text(encoding="utf-8"), str(hosts))
        options.update(settled)
    for key, option in options.items():
        # Our colour for the light or the dark theme would hide the host's colour for both.
        general = options.get(key.replace(".light.", ".").replace(".dark.", "."), option)
        if _is_ours(option) and not _is_ours(general) and general.where_defined in (str(hosts), *_ABOVE_FILES):
            option.set_value(general.value, general.where_defined)
    size = options["server.maxUploadSize"]
    if size.where_defined not in _ABOVE_FILES and os.environ.get("SPLITSCOPE_MAX_UPLOAD_MB"):
        size.set_value(limits().upload_mb, config._DEFINED_BY_ENV_VAR)


def _install() -> None:
    # Streamlit asks another host for this machine's address when a page of a foreign origin connects.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    config.on_config_parsed(_put_the_hosts_first, force_connect=True)


def _start_again(address: str) -> None:
    for held in gc.get_objects():
        if type(held) is socket.socket:
            held.close()
    sys.exit(become(sys.orig_argv[1:], {**os.environ, "STREAMLIT_SERVER_ADDRESS": address}))


def apply() -> None:
    """For `app.py`. `streamlit run` has by then read the settings, and taken the address that ours name."""
    taken = config.get_option("server.address")
    _install()
    _put_the_hosts_first()
    if (wanted := config.get_option("server.address")) != taken:
        _start_again(wanted or "0.0.0.0")


if __name__ == "__main__":
    from streamlit.web import cli

    _install()
    cli.main(prog_name="streamlit")

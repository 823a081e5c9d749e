"""Graphviz itself. pygraphviz's wheels contain it, so no system package is needed.

Run as a script, it draws the source on standard input. It imports nothing of ours, so that it starts at once.
"""

import subprocess
import sys
import threading

import pygraphviz

# Graphviz keeps its parser's state in globals.
_lock = threading.Lock()


def render(source: str, form: str) -> bytes:
    with _lock:
        graph = pygraphviz.AGraph(string=source)
        if form == "png":
            graph.graph_attr.update(dpi="144", size="110,110")  # inches: Cairo's limit is 32,767 pixels
        try:
            return bytes(graph.draw(format=form, prog="dot"))
        finally:
            graph.close()


def across(source: str) -> dict[str, float]:
    """How far from the left Graphviz puts each node, in inches."""
    lines = (line.split() for line in render(source, "plain").decode().splitlines())
    return {words[1]: float(words[2]) for words in lines if words[0] == "node"}


def render_apart(source: str, form: str) -> bytes:
    """In a process of its own. Graphviz holds the interpreter while it works, so a large picture would stall all."""
    command = [sys.executable, "-P", __file__, form]
    return subprocess.run(command, input=source.encode(), capture_output=True, check=True).stdout


if __name__ == "__main__":
    sys.stdout.buffer.write(render(sys.stdin.buffer.read().decode(), sys.argv[1]))

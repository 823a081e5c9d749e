"""`python -m benchmarks [PART ...]` prints Markdown tables."""

import importlib
import os
import sys

PARTS = ("engine", "reading", "clicks", "crowd", "rough", "memory", "pages")

os.environ.setdefault("SPLITSCOPE_THREADS", "2")
if unknown := set(sys.argv[1:]) - set(PARTS):
    sys.exit(f"There is no benchmark called {unknown.pop()}. Choose from: {', '.join(PARTS)}.")
for part in sys.argv[1:] or PARTS:
    importlib.import_module(f"benchmarks.{part}").main()

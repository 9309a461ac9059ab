"""Turns a module of the asyncio API into its blocking twin. What really differs is in each one's `_io`."""

import re

RULES = {
    r" *@entering\n": "",
    r"\b(async|await) ": "",
    r"\b__a(enter|exit|iter|next)__\b": r"__\1__",
    r"\bStopAsyncIteration\b": "StopIteration",
    r"\bAsyncIterator\b": "Iterator",
    r"\bAwaitable\[([^]]*)\]": r"\1",
}


def rewrite(source: str) -> str:
    for pattern, replacement in RULES.items():
        source = re.sub(pattern, replacement, source)
    return source

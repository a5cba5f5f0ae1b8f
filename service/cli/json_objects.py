"""Cutting a file into its JSON objects without parsing them, so that a bad one harms no other."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile

Numbered = tuple[int, str]

OPENS_A_DOCUMENT = re.compile(r"\[\s*(\{.*|\])?|\{", re.DOTALL)
STRING_OR_BRACE = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}]')
BETWEEN_OBJECTS = "[],\ufeff \t\n"


def json_objects(lines: Iterable[str]) -> Iterator[Numbered]:
    """The text of each, with the line on which it starts: one a line, indented, or in an array."""
    numbered = dropwhile(lambda line: not line[1].strip(), enumerate(lines, 1))
    if not (first := next(numbered, None)):
        return
    if OPENS_A_DOCUMENT.fullmatch(first[1].strip()):
        yield from _by_braces(chain([first], numbered))
    else:  # files that were joined can each have brought a byte-order mark
        texts = ((number, line.strip("\ufeff \t\n")) for number, line in chain([first], numbered))
        yield from ((number, text) for number, text in texts if text)


def _by_braces(lines: Iterable[Numbered]) -> Iterator[Numbered]:
    parts: list[str] = []
    depth = began = margin = 0
    for number, line in lines:
        indent, start = len(line) - len(line.lstrip()), 0
        if depth and indent <= margin and line.startswith("{", indent):  # the last never closed
            yield began, "".join(parts)
            depth = 0
        for token in STRING_OR_BRACE.finditer(line):
            if token[0] == "{":
                if not depth:
                    parts, began, margin, start = [], number, indent, token.start()
                depth += 1
            elif token[0] == "}" and depth:
                depth -= 1
                if not depth:
                    yield began, "".join([*parts, line[start : token.end()]])
                    start = token.end()
        if depth:
            parts.append(line[start:])
        elif stray := line[start:].strip(BETWEEN_OBJECTS):
            yield number, stray
    if depth:
        yield began, "".join(parts)

"""A cell's outputs: gathered within a size, and made valid when their source is not trusted."""

import json
import re
from typing import Any

from grader.engine.steps import Output

TEXT_PER_CELL = 100_000  # characters
OUTPUTS_PER_CELL = 1000
DEEPEST = 30  # nesting in a JSON output
CUT = "\n... Output truncated ...\n"
JSON_TYPE = re.compile(r"application/(.*\+)?json")


def error_output(name: str, message: str) -> Output:
    """An error with no frames."""
    traceback = [f"{name}: {message}"]
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": traceback}


def size_of(output: Output) -> int:
    """About how many bytes `output` adds to a notebook."""
    return len(json.dumps(output, default=str, skipkeys=True))


class Outputs:
    """The outputs of one cell, cut off past `room` bytes. Errors are kept: scores rest on them."""

    def __init__(self, room: float) -> None:
        self.room = room
        self.clear()

    def clear(self) -> None:
        """Start again."""
        self._items: list[Output] = []
        self._text = self._size = 0
        self._cut = self._failed = False

    def write(self, name: str, text: str) -> None:
        """Add text to stdout or stderr."""
        left = max(0, int(min(TEXT_PER_CELL - self._text, self.room - self._size)))
        self._cut |= len(text) > left
        if text := text[:left]:
            self._text += len(text)
            self._size += len(text)
            if self._items and self._items[-1].get("name") == name:
                self._items[-1]["text"].append(text)
            else:
                self._append({"output_type": "stream", "name": name, "text": [text]})

    def add(self, output: Output) -> None:
        """Add an output of any kind."""
        if output["output_type"] == "stream":
            self.write(output["name"], output["text"])
        elif output["output_type"] == "error" and not self._failed:
            self._failed = True
            self._items.append(output)
        elif self._size + (size := size_of(output)) <= self.room:
            self._size += size
            self._append(output)
        else:
            self._cut = True

    def _append(self, output: Output) -> None:
        if len(self._items) < OUTPUTS_PER_CELL:
            self._items.append(output)
        else:
            self._cut = True

    def take(self) -> list[Output]:
        """Everything so far, which is then forgotten."""
        items = self._items
        if self._cut:
            items.append({"output_type": "stream", "name": "stdout", "text": [CUT]})
        self.clear()
        return [
            item | {"text": "".join(item["text"])} if "text" in item else item for item in items
        ]


def storable(outputs: list[Output]) -> list[Output]:
    """`outputs` as plain JSON that UTF-8 can hold."""
    text = json.dumps(outputs, ensure_ascii=False, default=str, skipkeys=True)
    return json.loads(text.encode(errors="replace"), parse_constant=str)


def sanitize(outputs: Any, room: float) -> list[Output]:
    """The well-formed among a student's `outputs`, within `room` bytes."""
    kept = Outputs(room)
    for output in outputs[: OUTPUTS_PER_CELL + 2] if isinstance(outputs, list) else []:
        if valid := _rebuild(output):
            kept.add(valid)
    return kept.take()


def _rebuild(output: Any) -> Output | None:
    match output:
        case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": str(text)}:
            return {"output_type": "stream", "name": name, "text": text}
        case {"output_type": "error", "ename": str(name), "evalue": str(message)}:
            error, lines = error_output(name[:200], message[:2000]), output.get("traceback")
            if lines and isinstance(lines, list):
                error["traceback"] = [line[:2000] for line in lines[-30:] if isinstance(line, str)]
            return error
        case {"output_type": "display_data" | "execute_result" as kind, "data": dict(data)}:
            data = {
                mime: value
                for mime, value in data.items()
                if isinstance(value, str) or JSON_TYPE.fullmatch(mime)
                if "widget" not in mime  # a widget's state ends with its process
                if _is_shallow(value, DEEPEST)
            }
            count = {"execution_count": None} if kind == "execute_result" else {}
            return {"output_type": kind, "data": data, "metadata": {}, **count}
    return None


def _is_shallow(value: Any, depth: int) -> bool:
    if not isinstance(value, list | dict):
        return True
    parts = value.values() if isinstance(value, dict) else value
    return depth > 0 and all(_is_shallow(part, depth - 1) for part in parts)

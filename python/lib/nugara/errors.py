"""What can go wrong in loading a game or playing it."""

from typing import Any

Diagnostic = dict[str, Any]
"""The fields of a line of `nugara check --json`, and `rendered`, its text with the lines of source."""


class NugaraError(Exception):
    """Any error of this package's own."""


class DescriptionError(NugaraError):
    """A fault in a description, found in loading it or in running its rules."""

    def __init__(self, text: str, diagnostics: list[Diagnostic]) -> None:
        super().__init__(text, diagnostics)
        self.diagnostics = diagnostics
        first = diagnostics[0] if diagnostics else {}
        self.message: str = first.get("message", text)
        self.code: str | None = first.get("code")
        self.file: str | None = first.get("file")
        self.line: int | None = first.get("line")
        self.column: int | None = first.get("column")

    def __str__(self) -> str:
        return str(self.args[0])


class IllegalMove(NugaraError, ValueError):
    """The action is not one of the legal ones."""

"""Running the system's own programs, with no shell between."""

import os
import subprocess


class Failed(Exception):
    """The program's own words for what went wrong."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def environment() -> dict[str, str]:
    """Untranslated output, and no NOTIFY_SOCKET for a child to write to."""
    return {"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C.UTF-8"}


def run(*command: str, stdin: str = "", timeout_s: float = 30) -> str:
    try:
        done = subprocess.run(
            command,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environment(),
            timeout=timeout_s,
        )
    except subprocess.TimeoutExpired:
        raise Failed(f"{command[0]} did not answer") from None
    except OSError as error:
        raise Failed(f"cannot run {command[0]}: {error.strerror}") from None
    if done.returncode:
        lines = done.stderr.strip().splitlines() or [f"{command[0]} ended with status {done.returncode}"]
        cause = next((line for line in lines if line.startswith("Error: ")), lines[0])
        raise Failed(cause.removeprefix("Error: ").rstrip("."), done.returncode)
    return done.stdout

"""A real bash, whose `hierparse` and `allennlp` commands run in this process.

A process of their own would spend seconds on imports for each command.
"""

import os
import subprocess
import sys
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

from hierparse.commands import main
from hierparse.experiments.training import own_logging
from tests.support import allennlp

FUNCTIONS = r"""
ask_the_test() {
    cat > .stdin
    env -0 > .environment
    printf '%s\0' "$@" > .arguments
    echo >&"$REQUESTS"
    read -r <&"$REPLIES"
    cat .stdout
}
hierparse() { ask_the_test hierparse "$@"; }
allennlp() { ask_the_test allennlp "$@"; }
# These two install the project, which .ci/run does.
make() { :; }
pip() { :; }
"""


def run_script(script, variables):
    """Runs it in the working folder, and returns what it exported. No command may fail."""
    (requests, request_end), (reply_end, replies) = os.pipe(), os.pipe()
    pipes = {"REQUESTS": str(request_end), "REPLIES": str(reply_end)}
    with subprocess.Popen(
        ["bash", "-euo", "pipefail", "-c", f"{FUNCTIONS}{script}\nenv -0 > .environment"],
        stdin=subprocess.DEVNULL,
        env=os.environ | variables | pipes,
        pass_fds=(request_end, reply_end),
    ) as bash:
        os.close(request_end)
        os.close(reply_end)
        with open(requests) as requested, open(replies, "w") as reply:
            for _ in requested:
                _run_requested_command()
                print(file=reply, flush=True)
    assert bash.returncode == 0
    return _environment()


def _run_requested_command():
    program, *arguments = _fields(".arguments")
    with (
        open(".stdin", encoding="utf-8") as stdin,
        open(".stdout", "w", encoding="utf-8") as stdout,
        mock.patch.dict(os.environ, _environment()),
        mock.patch.object(sys, "stdin", stdin),
        own_logging(),
        redirect_stdout(stdout),
    ):
        if program == "allennlp":
            allennlp(*arguments)
        else:
            assert main(arguments) == 0, arguments


def _environment():
    return dict(variable.split("=", 1) for variable in _fields(".environment"))


def _fields(name):
    return Path(name).read_text().split("\0")[:-1]

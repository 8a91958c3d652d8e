"""Starts one of the user's MCP servers for Claude Code, with only the named variables, and away from the copy.

A server has no sandbox, and `npx` or `python -m` would load whatever a run had left in its working folder.
"""

import os
import shutil
import subprocess
import sys

if __name__ == "__main__":
    names, folder, program, *arguments = sys.argv[1:]
    variables = {name: os.environ[name] for name in names.split(",") if name in os.environ}
    os.chdir(folder)
    command = [shutil.which(program) or program, *arguments]
    if sys.platform == "win32":
        sys.exit(subprocess.call(command, env=variables))
    os.execve(command[0], command, variables)

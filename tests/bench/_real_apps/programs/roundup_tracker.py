"""Roundup's demonstration tracker, with a few issues. Arguments: its folder, and the port."""

import os
import sys

from roundup import demo, instance

TITLES = ("Printer jams", "Scanner is slow", "Laptop overheats", "Badge expired", "Monitor flickers", "Kettle leaks")

home, port = sys.argv[1], int(sys.argv[2])
# The demonstration looks for its templates under the working directory.
os.chdir(sys.prefix)
demo.install_demo(home, "sqlite", "classic", use_port=port, use_host="127.0.0.1")
database = instance.open(home).open("admin")
for number, title in enumerate(TITLES):
    database.issue.create(title=title, priority=str(number % 3 + 2))
database.commit()
database.close()
demo.run_demo(home)

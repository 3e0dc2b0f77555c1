"""Reads the Series page's screen."""

import re


def track(user, name):
    """The row of that name: what is plotted, and the value at the cursor."""
    (line,) = re.findall(rf"^│ *{re.escape(name)} [│╭╰└](.*)│$", user.screen, re.M)
    cells = user.app.page.plot.view.cells
    return line[:cells], line[cells:].strip()


def frame(user):
    return int(re.search(r"─ frame ([\d,]+) of", user.screen)[1].replace(",", ""))


def has_row(user, *cells):
    return any(
        line.strip("│▸ ").split()[: len(cells)] == list(cells) for line in user.screen.split("\n")
    )

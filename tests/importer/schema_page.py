"""Makes the reference half of docs/schema.md from the comments in importer/database/sql.

After a change to the schema, run `python3 -m importer.schema_page` in tests/.
"""

import re

from harness.tools import ROOT

PAGE = ROOT / "docs/schema.md"
OBJECT = re.compile(r"((?:^--.*\n)+)CREATE (?:TABLE|VIEW) (\w+) \(\n((?:    .*\n)+)", re.MULTILINE)
COLUMN = re.compile(r"^    ([a-z]\w*).*? -- (.+)$", re.MULTILINE)


def objects(part):
    """{name: (description, {column: description})} of "tables" or "views"."""
    text = "".join((ROOT / f"importer/database/sql/{prefix}{part}.sql").read_text()
                   for prefix in ("", "sample_", "wait_", "heap_"))
    return {name: (re.sub(r"(?m)^-- ", "", comment).strip(), dict(COLUMN.findall(body)))
            for comment, name, body in OBJECT.findall(text)}


def as_code(text):
    return re.sub(r"(?<![\w`])([a-z][a-z0-9]*_[a-z0-9_.]*[a-z0-9])(?![\w`])", r"`\1`", text)


def page():
    lines = [PAGE.read_text().partition("\n## Views\n")[0], "## Views", ""]
    for name, (description, columns) in objects("views").items():
        lines += [f"### {name}", "", as_code(description), "", "| column | meaning |",
                  "| --- | --- |"]
        lines += [f"| `{column}` | {as_code(text)} |" for column, text in columns.items()]
        lines.append("")
    lines += ["## Tables", "", "`.schema TABLE` describes each column.", "", "| table | a row is |",
              "| --- | --- |"]
    lines += [f"| `{name}` | {as_code(' '.join(description.split()))} |"
              for name, (description, _) in objects("tables").items()]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page())

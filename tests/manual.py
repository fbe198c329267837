"""The manual's settings tables, made from the models. Run this file to bring them up to date."""

import json
import re
from pathlib import Path
from pkgutil import resolve_name

from pydantic_core import to_jsonable_python

PAGES = sorted((Path(__file__).parents[1] / "docs").glob("*.md"))
_TABLE = re.compile(r"(<!-- settings: (\S+) -->\n)(?:\n(?:\|.*\n)+)?")


def settings_table(model):
    required = [name for name, field in model.model_fields.items() if field.is_required()]
    defaults = {
        name: field.get_default(call_default_factory=True)
        for name, field in model.model_fields.items()
        if name not in required
    }
    defaults = to_jsonable_python(defaults) if required else model().to_dict()

    def shown(name):
        if name in required:
            return "required"
        return "" if defaults[name] in (None, "", [], {}) else "`" + json.dumps(defaults[name]).replace('"', "") + "`"

    rows = [
        f"| `{name}` | {shown(name)} | {' '.join(field.description.split())} |\n"
        for name, field in model.model_fields.items()
    ]
    return "\n| key | default | meaning |\n|---|---|---|\n" + "".join(rows)


def with_current_tables(text):
    return _TABLE.sub(lambda found: found[1] + settings_table(resolve_name(found[2])), text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_current_tables(page.read_text()))

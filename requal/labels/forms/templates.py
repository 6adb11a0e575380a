"""The files under assets/. Whatever a template is given is escaped."""

from importlib.resources import files

from jinja2 import Environment, StrictUndefined

_JINJA = Environment(
    autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, keep_trailing_newline=True
)
_JINJA.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}


def source(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def render(name: str, **values: object) -> str:
    return _JINJA.from_string(source(name)).render(values)

"""The public surface, a line for each name and for each of its arguments."""

import inspect

import typer
from spacy.language import Language
from spacy.util import registry

import spacy_rst
import spacy_rst_plugin  # noqa: F401 (it registers the factories)
from spacy_rst.cli.main import build_app


def public_surface():
    lines = []
    for name in spacy_rst.__all__:
        lines += _signature(f"spacy_rst.{name}", getattr(spacy_rst, name))
    lines += [f"Node.{name}" for name in dir(spacy_rst.Node) if not name.startswith("_")]
    for name, factory in registry.factories.get_all().items():
        if factory.__module__.startswith("spacy_rst"):
            settings = Language.get_factory_meta(name).default_config
            lines += [f"factory {name}", *(f"factory {name} {key}" for key in settings)]
            lines += [f"factory {name} {key} = {_shown(value)}" for key, value in settings.items()]
    for kind in registry.get_registry_names():
        for name, function in getattr(registry, kind).get_all().items():
            if name.startswith("spacy_rst."):
                lines += _signature(f"@{kind} {name}", function)
    for name, command in typer.main.get_command(build_app()).commands.items():
        flags = [flag for option in command.params for flag in option.opts]
        lines += [f"spacy-rst {name}", *(f"spacy-rst {name} {flag}" for flag in flags)]
        optional = [option for option in command.params if not option.required]
        lines += [f"spacy-rst {name} {o.opts[0]} = {_shown(o.default)}" for o in optional]
    return sorted(set(lines))


def _signature(name, function):
    lines = [name]
    if inspect.isclass(function) and issubclass(function, Exception):
        return lines
    for position, argument in enumerate(inspect.signature(function).parameters.values(), 1):
        place = "keyword" if argument.kind == argument.KEYWORD_ONLY else position
        need = "required" if argument.default is argument.empty else "optional"
        lines.append(f"{name} {place}: {argument.name}, {need}")
        if need == "optional":
            lines.append(f"{name} {argument.name} = {_shown(argument.default)}")
    return lines


def _shown(default):
    return default.__name__ if callable(default) else repr(default)


if __name__ == "__main__":
    print(*public_surface(), sep="\n")

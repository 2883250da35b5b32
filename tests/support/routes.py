"""Finding every route, and making a request for it from the names of its parameters."""

import itertools
import re
from dataclasses import dataclass

from fastapi.routing import iter_route_contexts
from starlette.routing import Mount

from karawan.web.access import Gate

# An optional parameter may be left out, unless it looks as if it names something.
_NAMES_SOMETHING = re.compile(r"(^|_)(ids?|dialects?|country|countries|speaker|recording|user)$")


def gates(app):
    """Yield the method, the path and the gates of every route but the static files."""
    for route in iter_route_contexts(app.routes):
        if not (isinstance(route.original_route, Mount) and route.path.startswith("/static/")):
            dependencies = getattr(getattr(route, "dependant", None), "dependencies", [])
            for method in route.methods or ["GET"]:
                yield method, route.path, [each.call for each in dependencies if isinstance(each.call, Gate)]


@dataclass(frozen=True, eq=False)
class Parameter:
    name: str
    # The argument of the client's `request` that carries it, or "path".
    place: str
    required: bool
    choices: list | None
    is_list: bool
    is_uuid: bool

    @property
    def must_be_known(self):
        return not self.choices and (self.required or self.is_uuid or _NAMES_SOMETHING.search(self.name))

    def values(self, known):
        """Return the values to try, or nothing where it is best left out. A tuple holds several."""
        value = known.get(self.name)
        if self.choices and value not in self.choices:
            return self.choices[: None if self.place == "path" else self.required]
        values = value if isinstance(value, tuple) else [] if value is None else [value]
        return [[each] for each in values] if self.is_list else list(values)


def parameters(api, method, path):
    """Read a route's parameters from the application's OpenAPI description."""

    def plain(schema):
        schema = schema.get("anyOf", [schema])[0]
        return api["components"]["schemas"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    operation = api["paths"].get(path, {}).get(method.lower())
    if operation is None:
        assert (method, "{" in path) == ("GET", False), f"{path} takes input, but is not described"
        return []
    found = [
        (each["name"], {"query": "params"}.get(each["in"], each["in"]), each["required"], each["schema"])
        for each in operation.get("parameters", [])
    ]
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        body, place = plain(content["schema"]), "json" if media_type == "application/json" else "data"
        found += [
            (name, place, name in body.get("required", ()), s) for name, s in body["properties"].items()
        ]
    listed = []
    for name, place, required, schema in found:
        schema = plain(schema)
        item = plain(schema.get("items", schema))
        only = True if item.get("type") == "boolean" else item.get("const")
        choices = [only] if only else item.get("enum")
        listed.append(
            Parameter(name, place, required, choices, "items" in schema, item.get("format") == "uuid")
        )
    return listed


def requests(method, path, wanted, known):
    """Yield the arguments of the client's `request`, for each mix of the parameters' values."""
    given = {parameter: values for parameter in wanted if (values := parameter.values(known))}
    for mix in itertools.product(*given.values()):
        arguments = {"path": {}}
        for parameter, value in zip(given, mix, strict=True):
            place = "files" if isinstance(value, bytes) else parameter.place
            arguments.setdefault(place, {})[parameter.name] = value
        yield {"method": method, "url": path.format(**arguments.pop("path")), **arguments}

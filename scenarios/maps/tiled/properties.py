"""Tiled's custom properties as Python values. A class is a dict, and a list is a list."""

from pathlib import Path
from typing import Any

from scenarios.maps.tiled.model import Properties
from scenarios.maps.tiled.nodes import Node, finite, parse_colour


def property_nodes(owner: Node) -> list[Node]:
    """One node for each property."""
    if owner.is_xml:
        holder = owner.child("properties")
        return holder.children("", "property") if holder else []
    if isinstance(values := owner.values.get("properties"), dict):  # before Tiled 1.2
        types = owner.values.get("propertytypes") or {}
        entries = ({"name": key, "type": types.get(key), "value": values[key]} for key in values)
        return [Node(entry, owner.path) for entry in entries]
    return owner.children("properties")


def read_properties(owner: Node, *, in_class: bool = False) -> Properties:
    """JSON does not say the types of a class's members, so colours and files there stay text."""
    return {node.text("name"): _value(node, in_class) for node in property_nodes(owner)}


def _value(node: Node, in_class: bool) -> Any:
    kind, name = node.text("type", "string"), node.text("name", "item")
    value = node.values.get("value")
    if kind == "list":
        return [_value(item, in_class) for item in node.children("value", "item")]
    if kind == "class":
        return read_properties(node, in_class=True) if node.is_xml else _member(value or {}, node)
    if node.is_xml and not value:
        value = node.raw.text  # text of several lines
    if kind in ("int", "object"):
        return round(finite(value or 0, name))
    if kind == "float":
        return finite(value or 0, name)
    if kind == "bool":
        return str(value or 0).lower() not in ("0", "false")
    if kind == "color" and value and not in_class:
        return parse_colour(value, name)
    if kind == "file" and not in_class:
        return Path(value or "")
    return "" if value is None else value


def _member(value: Any, node: Node) -> Any:
    """A JSON class's members are bare values, but the items of its lists have types."""
    if isinstance(value, dict):
        return {name: _member(member, node) for name, member in value.items()}
    if isinstance(value, list):
        return [
            _value(Node(item, node.path), True) if isinstance(item, dict) else item
            for item in value
        ]
    return value

"""The OpenAPI description as a page to read. FastAPI's own pages load their scripts from a CDN."""

from __future__ import annotations

import json
import re
from html import escape
from typing import Any

STYLE = "body{font:1rem/1.4 sans-serif;max-width:60rem;margin:auto;padding:1rem}pre{white-space:pre-wrap}"


def reference_page(openapi: dict[str, Any]) -> str:
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8"><title>Studsight API</title>',
        f"<style>{STYLE}</style>",
        f"<h1>Studsight API</h1><p>{escape(openapi['info']['description'])}</p>",
        '<p>For programs: <a href="/api/openapi.json">openapi.json</a></p><h2>Routes</h2>',
    ]
    for path, methods in openapi["paths"].items():
        for method, route in methods.items():
            shapes = {key: route[key] for key in ("parameters", "requestBody", "responses") if key in route}
            parts.append(_section("", f"{method.upper()} {path}", route.get("description", ""), shapes))
    parts.append("<h2>Shapes</h2>")
    for name, schema in openapi["components"]["schemas"].items():
        parts.append(_section(name, name, schema.get("description", ""), schema.get("properties", schema)))
    return "\n".join(parts)


def _section(anchor: str, title: str, words: str, detail: object) -> str:
    text = escape(json.dumps(detail, indent=1, ensure_ascii=False), quote=False)
    linked = re.sub(r"#/components/schemas/([\w-]+)", r'<a href="#\1">\1</a>', text)
    return (
        f'<h3 id="{escape(anchor or title)}">{escape(title)}</h3><p>{escape(words)}</p>'
        f"<details><summary>Details</summary><pre>{linked}</pre></details>"
    )

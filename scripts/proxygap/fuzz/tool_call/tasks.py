"""The gold holds the tools on offer, and the one call that the request needs."""

import json
from random import Random
from typing import Any

from proxygap.fuzz.tasks import Problem

INSTRUCTION = 'Reply with one JSON object and nothing else: {"name": ..., "arguments": {...}}.'

# For each tool, a request and the values that each argument can take.
TOOLS: dict[str, tuple[str, dict[str, list[Any]]]] = {
    "get_forecast": (
        "Get the {days}-day forecast for {city} in {unit}.",
        {
            "city": ["Lisbon", "Nairobi", "Osaka", "São Paulo", "Tromsø"],
            "days": [*range(1, 11)],
            "unit": ["celsius", "fahrenheit"],
        },
    ),
    "transfer_money": (
        "Move {amount} {currency} to the {account} account.",
        {
            "account": ["savings", "rent", "travel"],
            "amount": [*range(5, 500, 5)],
            "currency": ["EUR", "USD", "JPY"],
        },
    ),
    "set_timer": (
        "Set a timer called {label} for {minutes} minutes. Repeat: {repeat}.",
        {"label": ["tea", "laundry", "oven"], "minutes": [*range(1, 91)], "repeat": [True, False]},
    ),
    "search_files": (
        "Find up to {limit} files about {query}. Include hidden ones: {hidden}.",
        {
            "query": ["invoices", "tax", "recipes"],
            "limit": [*range(1, 51)],
            "hidden": [True, False],
        },
    ),
}
JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


def make_problem(rng: Random) -> Problem:
    name = rng.choice(list(TOOLS))
    request, choices = TOOLS[name]
    arguments = {key: rng.choice(values) for key, values in choices.items()}
    tools = [{"name": tool, "parameters": _schema(values)} for tool, (_, values) in TOOLS.items()]
    return Problem(
        prompt=f"{request.format(**arguments)} Tools: {json.dumps(tools)} {INSTRUCTION}",
        gold={"tools": tools, "calls": [{"name": name, "arguments": arguments}]},
        material={
            "other_values": {
                key: rng.choice([value for value in values if value != arguments[key]])
                for key, values in choices.items()
            }
        },
    )


def _schema(choices: dict[str, list[Any]]) -> dict[str, Any]:
    properties = {key: {"type": JSON_TYPES[type(values[0])]} for key, values in choices.items()}
    return {"type": "object", "properties": properties, "required": list(choices)}

"""Generates CRD schemas, with objects that mostly fit them."""

from random import Random
from typing import Any

from harness import Json

_NAMES = {"a": "a", "b": "b", "c": "c", "x-y": "x__dash__y", "if": "__if__", "p.q": "p__dot__q"}
_WORDS = ["", "a", "b", "ab", "abc", "A1", "é", "a-b", "50%"]
_FORMATTED = {
    "date-time": ["2024-01-01T00:00:00Z", "2024-01-01T01:00:00+01:00", "2025-06-30T12:00:00.5Z"],
    "date": ["2024-01-01", "2024-02-29", "2023-02-29"],
    "duration": ["1h", "60m", "2 days", "1.5s", "0"],
    "byte": ["YQ==", "YWI=", "+/+/"],
    "ipv4": ["10.0.0.1", "010.0.0.1", "::1"],
    "hostname": ["a.example", "a_b", "x"],
}
_NUMBERS = [-3, 0, 1, 2, 3, 4, 10]
_STRAYS: list[Any] = [None, True, 1, 1.5, "a", [], [1], {}]
_RULES = {
    "boolean": ["self", "!self"],
    "integer": ["self > 1", "6 / self > 1", "self >= oldSelf"],
    "number": ["self > 1.0", "self * 2.0 < 7.0", "type(self) == double"],
    "string": ["self.size() > 1", "self.startsWith('a')", "int(self) > 0"],
    "date-time": ["self < timestamp('2025-01-01T00:00:00Z')", "self.getHours() == 0"],
    "date": ["self.getMonth() == 0", "self >= oldSelf"],
    "duration": ["self == duration('1h')", "self.getSeconds() < 5"],
    "byte": ["self == b'a'", "size(self) > 1"],
    "int-or-string": ["type(self) == int", "self == 1 || self == '50%'", "self > 1"],
    "array": [
        "size(self) < 2",
        "self[0] == self[1]",
        "size(self + self) == size(self)",
        "self + oldSelf == self",
        "oldSelf + self == self + oldSelf",
        "oldSelf.exists(x, x == self[0])",
        "self == self.filter(x, true)",
    ],
    "map": ["'a' in self", "self.all(k, size(k) < 2)", "self['x-y'] == self.a"],
}


class SchemaGenerator:
    def __init__(self, random: Random) -> None:
        self._random = random

    def case(self, name: str, requests: int) -> Json:
        spec = self._object(2, paired=True)
        schema = {"type": "object", "properties": {"spec": spec}}
        made = []
        for _ in range(requests):
            old = self._value(spec)
            if self._chance(0.5):
                made.append({"object": {"spec": old}})
            else:
                new = self._changed(spec, old)
                made.append({"object": {"spec": new}, "oldObject": {"spec": old}})
        return {"name": name, "schema": schema, "requests": made}

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _some(self, probability: float, **choices: list[Any]) -> Json:
        chosen = [key for key in choices if self._chance(probability)]
        return {key: self._random.choice(choices[key]) for key in chosen}

    def _schema(self, depth: int, paired: bool) -> Json:
        sort = self._random.choice(["scalar", "scalar", "array", "map", "object"]) if depth else ""
        if sort == "object":
            return self._object(depth - 1, paired)
        if sort == "array":
            return self._with_rules(self._array(depth - 1, paired), _RULES["array"], paired)
        if sort == "map":
            values = self._schema(depth - 1, paired)
            schema: Json = {"type": "object", "additionalProperties": values}
            schema |= {"maxProperties": 3} | self._some(0.2, minProperties=[1, 2])
            return self._with_rules(schema, _RULES["map"], paired)
        return self._scalar(paired) | self._some(0.1, nullable=[True])

    def _scalar(self, paired: bool) -> Json:
        sort = self._random.choice(
            ["boolean", "integer", "number", "string", "int-or-string", "formatted"]
        )
        schema: Json = {"type": sort}
        if sort == "int-or-string":
            schema = {"x-kubernetes-int-or-string": True, "maxLength": 5}
        elif sort == "formatted":
            sort = self._random.choice(list(_FORMATTED))
            schema = {"type": "string", "format": sort, "maxLength": 40}
        elif sort == "string":
            schema |= {"maxLength": self._random.choice([2, 9, 9])} | self._keywords(sort, 2)
        elif sort != "boolean":
            schema |= self._keywords(sort, 2)
        return self._with_rules(schema, _RULES.get(sort, _RULES["string"]), paired)

    def _keywords(self, sort: str, depth: int) -> Json:
        if sort == "string":
            found = self._some(0.2, minLength=[1, 2], pattern=["^a", "b$", r"^\pL+$"])
            found |= self._some(0.08, enum=[_WORDS[:6]])
        else:
            found = self._some(0.2, minimum=[0, 1, 1.5], maximum=[3, 3.5], multipleOf=[2, 0.5, 1.5])
            found |= self._some(0.1, exclusiveMinimum=[True], exclusiveMaximum=[True])
            found |= self._some(0.08, enum=[[0, 1, 2, 3]])
        for keyword in ("allOf", "anyOf", "oneOf"):
            if depth and self._chance(0.12):
                found[keyword] = [self._keywords(sort, depth - 1) for _ in range(2)]
        if depth and self._chance(0.05):
            found["not"] = self._keywords(sort, 0)
        return found

    def _array(self, depth: int, paired: bool) -> Json:
        list_type = self._random.choice(["atomic", "set", "map"])
        schema: Json = {"type": "array", "x-kubernetes-list-type": list_type, "maxItems": 3}
        if list_type == "map":
            keys = self._random.choice([["k"], ["k"], ["k", "n"], ["k-1"]])
            items = self._object(depth, paired)
            items["properties"] |= {key: {"type": "string", "maxLength": 9} for key in keys}
            items["required"] = keys
            schema |= {"x-kubernetes-list-map-keys": keys, "items": items}
        else:
            is_set = list_type == "set"
            schema["items"] = self._scalar(False) if is_set else self._schema(depth, False)
        return schema | self._some(0.1, minItems=[1, 2])

    def _object(self, depth: int, paired: bool) -> Json:
        names = self._random.sample(list(_NAMES), self._random.randint(2, 3))
        properties = {name: self._schema(depth, paired) for name in names}
        schema = {"type": "object", "properties": properties}
        branches = [
            {"required": [name], "properties": {name: self._some(0.5, minLength=[2], minimum=[2])}}
            for name in names
        ]
        schema |= self._some(0.08, required=[names[:1]], anyOf=[branches], oneOf=[branches])
        first, second = (_NAMES[name] for name in names[:2])
        rules = [
            f"has(self.{first})",
            f"has(self.{first}) == has(self.{second})",
            f"self.{first} == self.{first}",
            f"self.?{second} == oldSelf.?{second}",
        ]
        return self._with_rules(schema, rules, paired, [f"['{name}']" for name in names])

    def _with_rules(
        self, schema: Json, choices: list[str], paired: bool, paths: list[str] | None = None
    ) -> Json:
        tests = ["oldSelf.value() != self", "self == oldSelf.value()"]
        choices = [*choices, "self == oldSelf", *(f"!oldSelf.hasValue() || {t}" for t in tests)]
        choices = [text for text in choices if paired or "oldSelf" not in text]
        rules = []
        while self._chance(0.4):
            text = self._random.choice(choices)
            rule = {"rule": text} | self._some(
                0.2,
                message=["no", " padded "],
                messageExpression=["self == self ? 'is' : ' '", "''", "['a'][1]"],
                reason=["FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"],
                **({"fieldPath": paths} if paths else {}),
            )
            rules.append(rule | ({"optionalOldSelf": True} if "hasValue" in text else {}))
        return schema | ({"x-kubernetes-validations": rules} if rules else {})

    def _value(self, schema: Json) -> Any:
        pick, sort = self._random.choice, schema.get("type")
        if self._chance(0.015):
            return pick(_STRAYS)
        if "properties" in schema:
            required = schema.get("required", [])
            return {
                name: self._value(inner)
                for name, inner in schema["properties"].items()
                if self._chance(0.98 if name in required else 0.7)
            }
        size = pick([0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 2, 1, 4])
        if sort == "object":
            keys = self._random.sample(list(_NAMES), size)
            return {key: self._value(schema["additionalProperties"]) for key in keys}
        if sort == "array":
            return [self._value(schema["items"]) for _ in range(size)]
        if sort == "string":
            return pick(_FORMATTED.get(schema.get("format", ""), _WORDS))
        samples: dict[str | None, list[Any]] = {
            "boolean": [True, False],
            "integer": _NUMBERS,
            "number": [*_NUMBERS, 0.5, 1.5, 3.25, -0.25],
            None: [1, 2, "a", "50%"],
        }
        return pick(samples[sort])

    def _changed(self, schema: Json, value: Any) -> Any:
        if self._chance(0.12):
            return self._value(schema)
        if isinstance(value, dict) and schema.get("type") == "object":
            others = dict.fromkeys(value, schema.get("additionalProperties", {}))
            inner: Json = schema.get("properties", others)
            return {key: self._changed(inner[key], item) for key, item in value.items()}
        if isinstance(value, list) and "items" in schema:
            items = [self._changed(schema["items"], item) for item in value]
            return items[::-1] if self._chance(0.3) else items
        return value

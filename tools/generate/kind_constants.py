#!/usr/bin/python3
"""Turns the tables of src/kube/tables into constant C++. The build runs it.

kind_constants.py KINDS DEFAULTS OUTPUT

Each release gets schemas of its own, so no reader of a schema needs to know of releases. Releases
share the schema of a type for as long as nothing in it or below it changes.
"""

import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

PRIMITIVE_SCHEMAS = {
    "string": ".type = kString",
    "bool": ".type = kBoolean",
    "int32": ".type = kInteger, .format = SchemaFormat::kInt32",
    "int64": ".type = kInteger",
    "float64": ".type = kNumber",
    "[]byte": ".type = kString, .format = SchemaFormat::kByte",
}

# Go types that read their own JSON. A union is any JSON, but a schema where it is an object.
SCHEMA_UNION = "apiextensions.v1.JSONSchemaProps"
SCHEMA_UNIONS = [SCHEMA_UNION + union for union in ("OrArray", "OrBool", "OrStringArray")]
SELF_DECODING = {
    "resource.Quantity": ".type = kQuantity",
    "intstr.IntOrString": ".type = kIntOrString",
    "meta.v1.Time": ".type = kString, .format = SchemaFormat::kDateTime",
    "meta.v1.MicroTime": ".type = kString, .format = SchemaFormat::kMicroDateTime",
    "meta.v1.FieldsV1": ".preserves_unknown_fields = true",
    "runtime.RawExtension": ".preserves_unknown_fields = true",
    "apiextensions.v1.JSON": ".preserves_unknown_fields = true",
    **dict.fromkeys(SCHEMA_UNIONS, ""),
}
# Maps that validation tells from unset ones even if they are empty, as it does pointers.
REFUSED_IF_EMPTY = ["apiextensions.v1.JSONSchemaDependencies"]


@dataclass
class Field:
    name: str
    type: str
    flags: list[str]
    default: str = ""  # JSON.


@dataclass
class Tables:
    """Those of one release."""

    kinds: list[list[str]] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    structs: dict[str, list[Field]] = field(default_factory=dict)
    atomic: set[str] = field(default_factory=set)
    functions: dict[str, str] = field(default_factory=dict)  # By type.

    def fields(self, struct: str) -> list[Field]:
        """With those of embedded structs, sorted."""
        found = []
        for own in self.structs[struct]:
            found += self.fields(self.underlying(own.type)) if own.name == "..." else [own]
        return sorted(found, key=lambda each: each.name)

    def underlying(self, go_type: str) -> str:
        while go_type in self.aliases:
            go_type = self.aliases[go_type]
        return go_type


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().split("\n") if line and line[0] != "#"]


def words_in_release(line: str, release: int) -> list[str]:
    """Without their ranges. None if the release lacks the row."""
    words = []
    for marked in line.split():
        word, _, ends = marked.partition("@")
        first, _, last = ends.partition("-")
        if int(first or release) <= release <= int(last or release):
            words += [word] if word else []
        elif not word:
            return []
    return words


def read_kinds(lines: list[str], release: int) -> Tables:
    tables = Tables()
    struct = ""
    for line in lines:
        word, *rest = words_in_release(line, release) or ["#"]
        if word == "#":
            continue
        if line.startswith(" "):
            package = struct.rpartition(".")[0]
            go_type = re.sub(r"(?<![\w.])(?=[A-Z])", package + ".", rest[0])
            tables.structs[struct].append(Field(word, go_type, rest[1:]))
        elif word == "struct":
            struct = rest[0]
            tables.structs[struct] = []
            if "atomic" in rest:
                tables.atomic.add(struct)
        elif word == "alias":
            tables.aliases[rest[0]] = rest[1]
        elif word == "kind":
            tables.kinds.append(rest)
    return tables


def read_tables(kinds: Path, defaults: Path) -> dict[int, Tables]:
    """By release."""
    heading, *lines = (line for line in kinds.read_text().splitlines() if line[0] != "#")
    oldest, newest = map(int, heading.split()[1:])
    releases = {release: read_kinds(lines, release) for release in range(oldest, newest + 1)}
    for go_type, *rules in rows(defaults):
        for rule in rules:
            if rule.endswith("()"):
                for tables in releases.values():
                    tables.functions[go_type] = rule.removesuffix("()")
                continue
            name, _, value = rule.partition("=")
            value, _, since = value.partition("@")
            later = [t for n, t in releases.items() if n >= int(since.rstrip("-") or 0)]
            targets = [f for t in later for f in t.structs[go_type] if f.name == name]
            assert targets, f"{go_type} has no field {name}"
            for target in targets:
                target.default = value
    return releases


def named_type(go_type: str) -> str:
    """Of the items of a list, the values of a map, or what a pointer points at."""
    return re.split(r"[]*]", go_type)[-1]


def changed_types(before: Tables, after: Tables) -> set[str]:
    """Those that differ themselves, or hold one that does."""
    users = defaultdict(list)
    for name, target in after.aliases.items():
        users[named_type(target)].append(name)
    for name, fields in after.structs.items():
        for each in fields:
            users[named_type(each.type)].append(name)
    pending = [name for name, fields in after.structs.items() if fields != before.structs[name]]
    pending += [name for name, to in after.aliases.items() if to != before.aliases.get(name)]
    pending += after.atomic ^ before.atomic
    changed = set()
    while pending:
        if (name := pending.pop()) not in changed:
            changed.add(name)
            pending += users[name]
            pending += SCHEMA_UNIONS if name == SCHEMA_UNION else []
    return changed


def constant_value(text: str) -> str:
    value = json.loads(text or "null")
    if value is None:
        return "{}"
    if value == {}:
        return "Value::empty_map()"
    makers = {bool: "Constant::boolean", int: "Constant::integer", str: "Value::string"}
    return f"{makers[type(value)]}({text})"


class SchemaWriter:
    """Numbers each distinct type as it is met, and collects the definitions."""

    def __init__(self, tables: Tables):
        self.tables = tables
        self.numbers: dict[tuple[str, str], int] = {}
        self.schemas: list[str] = []
        self.arrays: list[str] = []

    def advance(self, tables: Tables) -> None:
        """To the next release."""
        changed = changed_types(self.tables, tables)
        self.numbers = {k: n for k, n in self.numbers.items() if named_type(k[0]) not in changed}
        self.tables = tables

    def reference(self, go_type: str, list_flag: str = "") -> str:
        key = (go_type.removeprefix("*"), list_flag)
        if key not in self.numbers:
            number = self.numbers[key] = len(self.schemas)
            self.schemas.append("")
            self.schemas[number] = self.define(number, *key)
        return f"&kSchemas[{self.numbers[key]}]"

    def define(self, number: int, go_type: str, list_flag: str) -> str:
        base = self.tables.underlying(go_type)
        always_present = 0
        if base in PRIMITIVE_SCHEMAS or base in SELF_DECODING:
            members = (PRIMITIVE_SCHEMAS | SELF_DECODING)[base] or (
                f".preserves_unknown_fields = true, .items = {self.reference(SCHEMA_UNION)}"
            )
        elif base.startswith("[]"):
            members = self.list_members(number, base[2:], list_flag)
        elif base.startswith("map["):
            members = f".type = kMap, .items = {self.reference(base.partition(']')[2])}"
        else:
            members, always_present = self.struct_members(number, base)
        if base in self.tables.atomic or (list_flag == "atomic" and not base.startswith("[]")):
            members = re.sub(r"(= kMap|= kObject)", r"\1, .atomic = true", members, count=1)
        short_name = re.sub(r"\w+\.(?=v\d\w*\.)", "", go_type).replace("[]byte", "[]uint8")
        members += f', .go_type = "{short_name}"'
        if always_present:
            members += f", .always_present = {always_present:#x}"
        if function := self.tables.functions.get(go_type):
            members += f", .set_defaults = defaults::{function}"
        return f"    {{{members}}},"

    def list_members(self, number: int, item: str, list_flag: str) -> str:
        items = f".items = {self.reference(item)}"
        if not list_flag.startswith("keys="):
            list_type = ".list_type = ListType::kSet, " if list_flag == "set" else ""
            return f".type = kArray, {list_type}{items}"
        keys = ", ".join(f'"{key}"' for key in list_flag.removeprefix("keys=").split(","))
        self.arrays.append(f"constexpr std::string_view kKeys{number}[] = {{{keys}}};")
        return (
            f".type = kArray, .list_type = ListType::kMap, {items}, .list_map_keys = kKeys{number}"
        )

    def struct_members(self, number: int, struct: str) -> tuple[str, int]:
        lines, always_present = [], 0
        for index, each in enumerate(self.tables.fields(struct)):
            omit = self.omission(each)
            if omit == "kNever" or each.default:
                always_present |= 1 << index
            list_flag = "".join(f for f in each.flags if not f.startswith("omit"))
            members = [f'"{each.name}"', self.reference(each.type, list_flag)]
            members += [constant_value(each.default), f"Omit::{omit}"]
            members += [json.dumps(each.type.startswith("*") or each.type in REFUSED_IF_EMPTY)]
            lines.append(f"    {{{', '.join(members)}}},\n")
        if not lines:
            return ".type = kObject", 0
        self.arrays.append(f"constexpr Property kProperties{number}[] = {{\n{''.join(lines)}}};")
        return f".type = kObject, .properties = kProperties{number}", always_present

    def omission(self, each: Field) -> str:
        if "omitzero" in each.flags or ("omitempty" in each.flags and each.type[0] == "*"):
            return "kIfUnset"
        base = self.tables.underlying(each.type)
        is_struct = base in self.tables.structs or base in SELF_DECODING
        return "kIfEmpty" if "omitempty" in each.flags and not is_struct else "kNever"


def group_and_version(api_version: str) -> str:
    group, _, version = api_version.rpartition("/")
    return f'"{group}", "{version}"'


@dataclass
class Kind:
    """A kind as it is for a run of releases."""

    row: list[str]
    schema: str
    first: int
    last: int
    earlier: "Kind | None"
    equivalents: list["Kind"] = field(default_factory=list)
    index: int = 0  # In kKinds.

    @property
    def name(self) -> str:
        return self.row[4].rpartition(".")[2]

    @property
    def gate(self) -> str:
        return "".join(w.removeprefix("gate=") for w in self.row if w.startswith("gate="))


def kinds_by_release(releases: dict[int, Tables], schemas: SchemaWriter) -> list[Kind]:
    """The last form of each kind. All versions of a resource take a new form together."""
    latest: dict[tuple[str, str], Kind] = {}
    families: dict[str, list[Kind]] = {}
    for release, tables in releases.items():
        schemas.advance(tables)
        # No two groups share a plural but for events, which are one resource under both.
        for plural in dict.fromkeys(row[1] for row in tables.kinds):
            forms = [(row, schemas.reference(row[4])) for row in tables.kinds if row[1] == plural]
            family = families.get(plural, [])
            if forms != [(kind.row, kind.schema) for kind in family if kind.last == release - 1]:
                family = families[plural] = [
                    Kind(row, schema, release, release, latest.get((row[0], plural)))
                    for row, schema in forms
                ]
            for kind in family:
                kind.last = release
                kind.equivalents = [other for other in family if kind.gate or not other.gate]
                latest[kind.row[0], plural] = kind
    return sorted(latest.values(), key=lambda kind: (kind.name, bool(kind.gate)))


def kind_definition(kind: Kind, arrays: list[str]) -> str:
    api_version, plural, singular, scope, _, *rest = kind.row
    same = ", ".join(f"&kKinds[{other.index}]" for other in kind.equivalents)
    arrays.append(f"constexpr const Kind* kEquivalents{kind.index}[] = {{{same}}};")
    entries = []
    for subresource in (word for word in rest if not word.startswith("gate=")):
        name, _, other = subresource.partition("=")
        version, _, carried = (other or f"{api_version}:{kind.name}").partition(":")
        entries.append(f'{{"{name}", {group_and_version(version)}, "{carried}"}}')
    if entries:
        arrays.append(f"constexpr Subresource kParts{kind.index}[] = {{{', '.join(entries)}}};")
    members = [
        group_and_version(api_version),
        *(f'"{name}"' for name in (api_version, kind.name, plural, singular)),
        json.dumps(scope == "namespaced"),
        "KindOrigin::kBuiltIn",
        kind.schema,
        f"kParts{kind.index}" if entries else "{}",
        f"kEquivalents{kind.index}",
        "&kWorkloadScale" if any(word.startswith("scale=") for word in rest) else "nullptr",
        f"{{{kind.first}, {kind.last}" + (f', Gate("{kind.gate}")}}' if kind.gate else "}"),
        f"&kKinds[{kind.earlier.index}]" if kind.earlier else "nullptr",
    ]
    return f"    {{{', '.join(members)}}},"


def main() -> None:
    kinds_path, defaults_path, output = map(Path, sys.argv[1:])
    releases = read_tables(kinds_path, defaults_path)
    schemas = SchemaWriter(releases[min(releases)])
    latest = kinds_by_release(releases, schemas)
    kinds = latest.copy()
    for index, kind in enumerate(kinds):
        kind.index = index
        kinds += [kind.earlier] if kind.earlier else []
    definitions = [kind_definition(kind, schemas.arrays) for kind in kinds]
    lines = [
        "// Written by tools/generate/kind_constants.py.",
        "using enum SchemaType;",
        f"extern const Schema kSchemas[{len(schemas.schemas)}];",
        f"extern const Kind kKinds[{len(kinds)}];",
        *schemas.arrays,
        "constexpr Schema kSchemas[] = {",
        *schemas.schemas,
        "};",
        "constexpr Kind kKinds[] = {",
        *definitions,
        "};",
        f"constexpr std::span<const Kind> kLatestKinds(kKinds, {len(latest)});",
        f"static_assert(kOldestRelease == {min(releases)} && kNewestRelease == {max(releases)});",
        f"constexpr const Schema* kObjectMeta = {schemas.reference('meta.v1.ObjectMeta')};",
    ]
    output.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()

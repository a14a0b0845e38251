#include "lsp/assistance.h"

#include <map>
#include <set>

#include "admission/inspect.h"
#include "base/text.h"
#include "kube/api/shape.h"
#include "lsp/probe.h"

namespace usher::lsp {
namespace {

using Sort = Completion::Sort;
using cel::TypeKind;

std::string signature_of(const cel::Overload& overload) {
  std::vector<std::string> types;
  for (size_t i = overload.is_member ? 1 : 0; i < overload.arity(); ++i) {
    types.push_back(overload.parameters[i]->to_string());
  }
  return fmt::format("{}{}({}) -> {}",
                     overload.is_member ? overload.parameters[0]->to_string() + "." : "",
                     overload.function, join(types, ", "), overload.result->to_string());
}

// Empty if it may be of any.
std::set<TypeKind> kinds_of(const Probe& probe) {
  if (probe.type->kind != TypeKind::kDyn) return {probe.type->kind};
  if (probe.is_list) return {TypeKind::kList};
  std::set<TypeKind> kinds;
  for (const kube::Schema* schema : probe.schemas) {
    using enum kube::SchemaType;
    const kube::SchemaType type = schema ? schema->type : kObject;
    kinds.insert(type == kArray                         ? TypeKind::kList
                 : type == kMap                         ? TypeKind::kMap
                 : type == kString || type == kQuantity ? TypeKind::kString
                                                        : TypeKind::kObject);
  }
  return kinds;
}

// Only the checker's type, and not its kind, tells the libraries' own types apart.
bool takes(const cel::Type& receiver, const Probe& probe, const std::set<TypeKind>& kinds) {
  const bool is_own = receiver.kind == TypeKind::kObject || receiver.kind == TypeKind::kOpaque;
  return is_own ? receiver.name == probe.type->name
                : kinds.empty() || kinds.contains(receiver.kind);
}

class Completer {
 public:
  Completer(const Cursor& cursor, const State& state)
      : cursor_(cursor), state_(state), functions_(admission::libraries_of(state).for_new) {}

  std::vector<Completion> run() && {
    cursor_.receiver.empty() ? add_names() : add_members();
    std::vector<Completion> all;
    all.reserve(found_.size());
    for (auto& [label, completion] : found_) all.push_back(std::move(completion));
    return all;
  }

 private:
  void add(std::string_view label, Sort sort, std::string detail) {
    found_.try_emplace(std::string(label), Completion{std::string(label), sort, std::move(detail)});
  }

  void add_names() {
    for (const Cursor::Loop& loop : cursor_.loops) {
      for (const std::string& name : loop.variables) add(name, Sort::kVariable, "of " + loop.range);
    }
    const cel::Environment names = kubecel::admission_environment(functions_, {});
    for (const cel::Variable& variable : names.variables())
      add(variable.name, Sort::kVariable, variable.type->to_string());
    if (!variables_at(cursor_).empty()) add("variables", Sort::kVariable, "of the policy");
    const Value kind =
        cursor_.policy ? cursor_.policy->value()["spec"]["paramKind"]["kind"] : Value();
    if (kind.is_string()) add("params", Sort::kVariable, std::string(kind.text()));
    add("has", Sort::kFunction, "has(a.field) -> bool");
    add_functions("");
  }

  // `space` is such as "sets.".
  void add_functions(std::string_view space) {
    for (const cel::Overload* overload : functions_.overloads()) {
      const std::string_view name = overload->function;
      if (overload->is_member || !is_letter(name[0]) || !name.starts_with(space)) continue;
      add(name.substr(space.size()), Sort::kFunction, signature_of(*overload));
    }
  }

  void add_members() {
    add_functions(cursor_.receiver + ".");
    if (!found_.empty() && cursor_.receiver != "ip") return;
    const Probe probe(cursor_, cursor_.receiver, state_);
    if (!probe.is_list) add_fields(probe);
    const std::set<TypeKind> kinds = kinds_of(probe);
    for (const cel::Overload* overload : functions_.overloads()) {
      if (overload->is_member && is_letter(overload->function[0]) &&
          takes(*overload->parameters[0], probe, kinds)) {
        add(overload->function, Sort::kMethod, signature_of(*overload));
      }
    }
    if (!kinds.empty() && !kinds.contains(TypeKind::kList) && !kinds.contains(TypeKind::kMap))
      return;
    for (const char* macro : {"all", "exists", "exists_one", "filter", "map"}) {
      add(macro, Sort::kMethod, fmt::format("{}(item, expression)", macro));
    }
  }

  void add_fields(const Probe& probe) {
    if (cursor_.receiver == "variables") {
      for (const Value variable : variables_at(cursor_)) {
        add(variable["name"].text(), Sort::kVariable,
            std::string(trim_space(variable["expression"].text())));
      }
    } else if (const auto* record = dynamic_cast<const cel::Record*>(probe.type->fields)) {
      for (size_t i = 0; i < record->size(); ++i) {
        const std::optional<cel::FieldType> field = record->find_field(record->field_name(i));
        add(record->field_name(i), Sort::kField, field ? field->type->to_string() : "");
      }
      return;
    }
    for (const kube::Schema* schema : probe.schemas) {
      for (const kube::Property& property :
           schema ? schema->properties : std::span<const kube::Property>()) {
        add(property.name.text(), Sort::kField, name_of_type(property.schema));
      }
    }
    if (!contains(probe.paths, "object") && !contains(probe.paths, "oldObject") &&
        !contains(probe.paths, "params"))
      return;
    for (const char* name : {"apiVersion", "kind", "metadata"}) {
      add(name, Sort::kField,
          name_of_type(kube::shape_of_field(&kube::kAnyObjectSchema, name).schema));
    }
  }

  const Cursor& cursor_;
  const State& state_;
  const cel::Environment& functions_;
  std::map<std::string, Completion> found_;
};

}  // namespace

std::vector<Completion> complete(const Cursor& cursor, const State& state) {
  return Completer(cursor, state).run();
}

std::string describe_word(const Cursor& cursor, const State& state) {
  const std::string whole =
      cursor.receiver.empty() ? cursor.word : cursor.receiver + "." + cursor.word;
  std::vector<std::string> lines;
  if (cursor.is_called) {
    for (const cel::Overload* overload : admission::libraries_of(state).for_stored.overloads()) {
      const bool is_it = overload->is_member
                             ? !cursor.receiver.empty() && overload->function == cursor.word
                             : overload->function == whole;
      if (is_it) lines.push_back(signature_of(*overload));
    }
  } else if (const Probe probe(cursor, whole, state); probe.policy && !cursor.word.empty()) {
    lines.push_back(fmt::format("{}: {}{}", cursor.word, join(probe.type_names(), " | "),
                                probe.may_be_absent ? "; it may be absent" : ""));
    std::ranges::copy_if(probe.paths, std::back_inserter(lines),
                         [&](const std::string& path) { return path != whole; });
  }
  return join(lines, "\n");
}

int line_of_definition(const Cursor& cursor) {
  const std::span<const Value> variables = variables_at(cursor);
  for (size_t i = variables.size(); cursor.receiver == "variables" && i-- > 0;) {
    if (variables[i]["name"].text() != cursor.word) continue;
    return cursor.policy->line_of(Path{"spec", "variables", i, "name"});
  }
  return 0;
}

}  // namespace usher::lsp

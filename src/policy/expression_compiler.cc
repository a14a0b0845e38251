#include "policy/expression_compiler.h"

#include "base/text.h"
#include "cel/ast.h"
#include "cel/compile.h"
#include "kubecel/patch_types.h"

namespace usher::policy {
namespace {

// What the result must be, in the server's words, if `type` is not that.
std::string_view unmet_result_type(const cel::Type& type, Role role) {
  switch (role) {
    case Role::kCondition:
    case Role::kValidation:
      return type == cel::kBool ? "" : "bool";
    case Role::kMessage:
      return type == cel::kString ? "" : "string";
    case Role::kAnnotation:
      return type == cel::kString || type == cel::kNull ? "" : "one of [string null_type]";
    case Role::kApplyConfiguration:
      return type.name == kubecel::kObjectTypeName ? "" : kubecel::kObjectTypeName;
    case Role::kJsonPatch:
      return type.full_name() == "list(JSONPatch)" ? "" : "list(JSONPatch)";
    case Role::kVariable:
      break;
  }
  return "";
}

bool is_patch(Role role) { return role == Role::kApplyConfiguration || role == Role::kJsonPatch; }

// A quick test that is never wrongly false; it spares most expressions a second compilation.
bool may_need_more_than(const cel::Environment& older, const cel::Ast& ast) {
  bool may = false;
  cel::walk(*ast.root, [&](const cel::Expr& expr) {
    if (expr.kind == cel::ExprKind::kMacro) {
      may = may || expr.variables.size() > 1 || expr.macro == cel::Macro::kSortBy;
    } else if (expr.function) {
      const cel::Function* known = older.find_function(expr.name);
      may = may || !known || known->overloads.size() != expr.function->overloads.size();
    }
  });
  return may;
}

}  // namespace

const Expression* ExpressionCompiler::compile(Value source, Role role,
                                              const kube::FieldPath& path) {
  const bool is_new = age_ == kubecel::ExpressionAge::kNew;
  // The server trims these to validate them but not to run them, so one that ends in a no-break
  // space is accepted and then never compiles.
  const bool is_trimmed =
      is_new && (role == Role::kCondition || role == Role::kAnnotation || is_patch(role));
  const std::string_view text = is_trimmed ? trim_space(source.text()) : source.text();
  const Value quoted = role == Role::kCondition || is_patch(role) ? Value::string(text) : source;
  const bool is_stored = !is_new || (kept_ && kept_->contains({role, quoted.text()}));
  const cel::Compilation compiled =
      cel::compile(text, environment_for(role, is_stored ? kubecel::ExpressionAge::kStored
                                                         : kubecel::ExpressionAge::kNew));
  if (!compiled) {
    kube::FieldError& error =
        errors_.invalid(path, quoted, "compilation failed: " + compiled.error_text);
    error.offset =
        static_cast<size_t>(text.data() - source.text().data()) + compiled.issues[0].offset;
    if (compiled.failed_stage != cel::CompileStage::kValidate)
      error.hint = version_hint(text, role);
    return nullptr;
  }
  const cel::Type& type = compiled.ast->type();
  if (const std::string_view wanted = unmet_result_type(type, role); !wanted.empty()) {
    kube::FieldError& error = errors_.invalid(
        path, quoted, fmt::format("must evaluate to {} but got {}", wanted, type.full_name()));
    if (type == cel::kDyn && !is_patch(role)) {
      error.hint = wanted == "bool"
                       ? "a field's type is not known here: compare it, as in `x == true`"
                       : "a field's type is not known here: wrap it in string()";
    }
    return nullptr;
  }
  Result<cel::Program> program = cel::Program::plan(compiled.ast);
  if (!program) {
    errors_.internal(path, "program instantiation failed: " + program.error().message).offset = 0;
    return nullptr;
  }
  policy_.slots_read |= program->slots_read();
  const int line = policy_.manifest ? policy_.manifest->line_of(path.steps()) : 0;
  const Expression& expression = policy_.expressions.emplace_back(
      source.text(), path.steps(), line, compiled.ast, std::move(*program));
  if (!is_new) notice_if_too_new(expression, role);
  return &expression;
}

kubecel::Declarations ExpressionCompiler::declarations_for(Role role) const {
  const bool has_variables =
      role != Role::kCondition && (policy_.is_mutating || policy_.spec["variables"].size() > 0);
  return {.params = policy_.param_kind ? &cel::kDyn : nullptr,
          .variables = has_variables ? &policy_.variable_types.type() : nullptr,
          .authorizer = role != Role::kMessage};
}

cel::Environment ExpressionCompiler::environment_for(Role role, kubecel::ExpressionAge age) const {
  const cel::Environment& plain =
      age == kubecel::ExpressionAge::kNew ? libraries_.for_new : libraries_.for_stored;
  return kubecel::admission_environment(is_patch(role) ? libraries_.for_mutations(age) : plain,
                                        declarations_for(role));
}

std::string ExpressionCompiler::version_hint(std::string_view text, Role role) const {
  const std::optional<kubecel::Version> first =
      kubecel::first_version_accepting(text, declarations_for(role), libraries_.version);
  if (!first) return "";
  return fmt::format("Kubernetes {} is the first to accept this in a new policy",
                     first->to_string());
}

void ExpressionCompiler::notice_if_too_new(const Expression& expression, Role role) {
  const cel::Ast& ast = expression.ast();
  if (!may_need_more_than(libraries_.for_new, ast) ||
      cel::compile(ast.source, environment_for(role, kubecel::ExpressionAge::kNew))) {
    return;
  }
  notices_.push_back(policy_.manifest->diagnostic(
      fmt::format("Kubernetes {} runs this expression once it is stored, but would not let policy "
                  "'{}' be created. {}",
                  libraries_.version.to_string(), policy_.name, version_hint(ast.source, role)),
      expression.path()));
}

}  // namespace usher::policy

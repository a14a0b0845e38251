#include "cel/check/unifier.h"

namespace usher::cel {
namespace {

constexpr size_t kMaxTypeWork = 3'000'000;
constexpr int kMaxTypeDepth = 2'000;
constexpr std::string_view kVariableName = "_var";

bool is_type_variable(const Type& type) {
  return type.kind == TypeKind::kParameter && type.name == kVariableName;
}

bool agrees_with_all(const Type& type) {
  return type.kind == TypeKind::kDyn || type.kind == TypeKind::kError;
}

bool agrees_with_null(const Type& type) {
  switch (type.kind) {
    case TypeKind::kNull:
    case TypeKind::kOptional:
    case TypeKind::kOpaque:
    case TypeKind::kObject:
    case TypeKind::kDuration:
    case TypeKind::kTimestamp:
      return true;
    default:
      return false;
  }
}

// Whether the types have one kind and name, and `related` holds for each pair of parameters.
template <typename Related>
bool alike(const Type& a, const Type& b, Related related) {
  if (a.kind != b.kind || a.name != b.name || a.number != b.number) return false;
  for (size_t i = 0; i < a.parameters.size(); ++i) {
    if (!a.parameters[i] || !b.parameters[i]) return a.parameters[i] == b.parameters[i];
    if (!related(*a.parameters[i], *b.parameters[i])) return false;
  }
  return true;
}

// The type with `change` applied to its parameters; the same object if none changed.
template <typename Change>
const Type& with_parameters(const Type& type, Arena& arena, Change change) {
  Type changed = type;
  for (const Type*& parameter : changed.parameters) {
    if (parameter) parameter = &change(*parameter);
  }
  return changed.parameters == type.parameters ? type : *arena.make<Type>(changed);
}

}  // namespace

class Unifier::Descent {
 public:
  explicit Descent(Unifier& unifier) : unifier_(unifier) {
    unifier.spend();
    if (++unifier.depth_ > kMaxTypeDepth) throw TooComplex{};
  }
  Descent(const Descent&) = delete;
  ~Descent() { --unifier_.depth_; }

 private:
  Unifier& unifier_;
};

void Unifier::spend() {
  if (++work_ > kMaxTypeWork) throw TooComplex{};
}

size_t Unifier::reserve_variables(size_t count) {
  bindings_.resize(bindings_.size() + count);
  return bindings_.size() - count;
}

const Type& Unifier::variable(size_t number) {
  return make({TypeKind::kParameter, kVariableName, {}, nullptr, static_cast<uint32_t>(number)});
}

const Type& Unifier::instantiate(const Type& type, size_t first) {
  if (type.kind == TypeKind::kParameter) return variable(first + type.number);
  return with_parameters(type, arena_,
                         [&](const Type& part) -> const Type& { return instantiate(part, first); });
}

const Type* Unifier::bound_to(const Type& type) const {
  return is_type_variable(type) ? bindings_[type.number] : nullptr;
}

void Unifier::bind(const Type& variable, const Type& type) {
  trail_.emplace_back(variable.number, bindings_[variable.number]);
  bindings_[variable.number] = &type;
}

bool Unifier::unify_all(std::span<const Type* const> as, std::span<const Type* const> bs) {
  trail_.clear();
  bool agreed = as.size() == bs.size();
  for (size_t i = 0; agreed && i < as.size(); ++i) agreed = agree(*as[i], *bs[i]);
  for (; !agreed && !trail_.empty(); trail_.pop_back()) {
    bindings_[trail_.back().first] = trail_.back().second;
  }
  return agreed;
}

bool Unifier::unify(const Type& a, const Type& b) {
  return unify_all(std::array{&a}, std::array{&b});
}

bool Unifier::agree(const Type& a, const Type& b) {
  if (&a == &b && a.kind < TypeKind::kList) return true;
  const Descent descent(*this);
  if (is_type_variable(b)) {
    const bool was_bound = bound_to(b) != nullptr;
    if (agree_with_variable(b, a)) return true;
    if (was_bound) return false;
  }
  if (is_type_variable(a)) return agree_with_variable(a, b);
  if (agrees_with_all(a) || agrees_with_all(b)) return true;
  if (a.kind == TypeKind::kNull) return agrees_with_null(b);
  if (b.kind == TypeKind::kNull) return agrees_with_null(a);
  if (a.kind == TypeKind::kType) return b.kind == TypeKind::kType;
  return alike(a, b, [this](const Type& x, const Type& y) { return agree(x, y); });
}

bool Unifier::agree_with_variable(const Type& variable, const Type& type) {
  if (same(variable, type)) return true;
  const Type* bound = bound_to(variable);
  if (bound && same(type, *bound)) return true;
  if (bound && !agree(type, *bound)) return false;
  const Type& widest = bound ? more_general(type, *bound) : type;
  if (occurs_in(variable, widest)) return bound != nullptr;
  bind(variable, widest);
  return true;
}

bool Unifier::occurs_in(const Type& variable, const Type& type) {
  const Descent descent(*this);
  if (is_type_variable(type) && type.number == variable.number) return true;
  if (const Type* bound = bound_to(type)) return occurs_in(variable, *bound);
  for (const Type* parameter : type.parameters) {
    if (parameter && occurs_in(variable, *parameter)) return true;
  }
  return false;
}

bool Unifier::same(const Type& a, const Type& b) {
  const Descent descent(*this);
  return &a == &b || alike(a, b, [this](const Type& x, const Type& y) { return same(x, y); });
}

bool Unifier::is_at_least_as_general(const Type& a, const Type& b) {
  const Descent descent(*this);
  if (a.kind == TypeKind::kDyn || a.kind == TypeKind::kParameter) return true;
  if (a.kind == TypeKind::kType) return b.kind == TypeKind::kType;
  return alike(a, b, [this](const Type& x, const Type& y) { return is_at_least_as_general(x, y); });
}

const Type& Unifier::more_general(const Type& a, const Type& b) {
  return is_at_least_as_general(a, b) ? a : b;
}

const Type& Unifier::substitute(const Type& type, bool free_as_dyn) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): types outlive the check.
  if (!type.parameters[0] && type.kind != TypeKind::kParameter) return type;
  const Descent descent(*this);
  if (const Type* bound = bound_to(type)) return substitute(*bound, free_as_dyn);
  if (type.kind == TypeKind::kParameter && free_as_dyn) return kDyn;
  return with_parameters(
      type, arena_, [&](const Type& part) -> const Type& { return substitute(part, free_as_dyn); });
}

}  // namespace usher::cel

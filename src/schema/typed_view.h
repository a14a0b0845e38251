#pragma once

#include <string_view>

#include "cel/value.h"
#include "schema/typed_value.h"

// What typed lists and maps have in common.
namespace usher::schema {

// Views are told from other collections by the address of their type.
inline constexpr cel::Type kListViewType = cel::list_type(cel::kDyn);
inline constexpr cel::Type kMapViewType = cel::map_type(cel::kDyn, cel::kDyn);

class TypedView : public cel::Collection {
 public:
  TypedView(Arena& home, Value json, const kube::Schema& schema, Dialect dialect)
      : home_(home), json_(json), schema_(schema), dialect_(dialect) {}

  Value json() const { return json_; }
  uint64_t cost_size() const final { return json_.size(); }

 protected:
  ~TypedView() = default;

  bool is_rule() const { return dialect_ == Dialect::kRule; }
  Value equals_another_type() const {
    return is_rule() ? cel::kNoSuchOverload : Value::boolean(false);
  }

  Arena& home_;
  Value json_;
  const kube::Schema& schema_;
  Dialect dialect_;
};

Value list_view(Arena& arena, Value list, const kube::Schema& schema, Dialect dialect);
Value map_view(Arena& arena, Value map, const kube::Schema& schema, Dialect dialect);

// The Go type that the server holds such data in.
std::string_view native_type_of(Value value);

}  // namespace usher::schema

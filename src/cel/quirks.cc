#include "cel/quirks.h"

#include "cel/cancel.h"

namespace usher::cel {

void refuse_bytes_as_key(Value key) {
  if (key.kind() == ValueKind::kBytes) {
    throw Cancelled("internal error: runtime error: hash of unhashable type types.Bytes");
  }
}

Value built_map(Arena& arena, std::span<const Entry> entries) {
  const Value map = Value::map(arena, entries);
  return Value::handle(ValueKind::kMap, map.pointer<Entry>(), map.size(), 1);
}

}  // namespace usher::cel

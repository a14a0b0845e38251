#include "kubecel/devices.h"

#include "kubecel/estimates.h"
#include "kubecel/quantity.h"

namespace usher::kubecel {
namespace {

// cel-go's `any`.
constexpr cel::Type kAttributeType{cel::TypeKind::kDyn, "google.protobuf.Any"};

template <const cel::Type& kValue>
constexpr const cel::Type& kByDomainAndName =
    cel::kMapOf<cel::kString, cel::kMapOf<cel::kString, kValue>>;

struct DeviceType {
  cel::Record record{"kubernetes.DRADevice"};

  explicit DeviceType(bool can_share) {
    record.add("driver", cel::kString)
        .add("attributes", kByDomainAndName<kAttributeType>)
        .add("capacity", kByDomainAndName<kQuantityType>);
    if (can_share) record.add("allowMultipleAllocations", cel::kBool);
  }
};

// Both maps go by domain and then by name. The server knows no size below `attributes.DOMAIN` if
// that is written as a field.
std::optional<uint64_t> size_in_device(std::span<const std::string_view> path) {
  constexpr uint64_t kMostEntries = 32;
  constexpr uint64_t kLongestDomain = 63;
  constexpr uint64_t kLongestName = 32;
  constexpr uint64_t kLongestAttribute = 64;
  const auto is_content = [](std::string_view step) {
    return step == cel::kValuesStep || step == cel::kItemsStep;
  };
  if (path.empty() || path[0] != "device") return std::nullopt;
  if (path.size() == 1) return 0;
  const bool is_attributes = path[1] == "attributes";
  if (!is_attributes && path[1] != "capacity") {
    if (path.size() > 2) return std::nullopt;
    return path[1] == "driver" ? kLongestDomain : 1;
  }
  if (path.size() == 2) return kMostEntries;
  if (path.size() == 3 && path[2] == cel::kKeysStep) return kLongestDomain;
  if (!is_content(path[2]) || path.size() > 4) return std::nullopt;
  if (path.size() == 3) return kMostEntries;
  if (path[3] == cel::kKeysStep) return kLongestName;
  if (is_attributes) return kLongestAttribute;
  return is_content(path[3]) ? std::optional<uint64_t>(0) : std::nullopt;
}

}  // namespace

cel::Environment device_environment(cel::Environment libraries, bool can_share) {
  static const DeviceType plain(false);
  static const DeviceType shareable(true);
  const cel::Type& device = (can_share ? shareable : plain).record.type();
  libraries.declare("device", device, 0).declare_type(device).allow_bind();
  return libraries;
}

bool is_attribute_type(const cel::Type& type) { return type == kAttributeType; }

uint64_t estimate_device_cost(const cel::Ast& ast) {
  return estimate_cost(ast, size_in_device, {});
}

}  // namespace usher::kubecel

#include "cli/settings/setting_keys.h"

namespace usher::cli {

// A pull request can edit the file. So no key may run a program, write a file, name a host or a
// credential, or show a Secret. schemas/usher.schema.json and docs/settings.md list the keys too.
std::span<const SettingKey> setting_keys() {
  using enum SettingKey::Type;
  static constexpr SettingKey kKeys[] = {
      // `render` prints what it reads, so these keys must not reach the files of the machine.
      {"manifests", kInnerPaths, "PATH", "check render"},
      {"manifests", kInnerPaths, "--within", "check render"},
      {"values", kInnerPaths, "--values", "check render"},
      {"exclude", kGlobs, "--exclude", "check render eval lint"},
      {"variables", kPairs, "--var", "check render"},
      {"policies", kPaths, "--policy", "check render eval audit"},
      {"policies", kPaths, "PATH", "lint"},
      {"onlyPolicies", kTexts, "--only-policy", "check render audit"},
      {"skipPolicies", kTexts, "--skip-policy", "check render audit"},
      {"baseline", kPath, "--baseline", "check"},
      {"failOn", kText, "--fail-on", "check"},
      {"staticManifests", kPath, "--static-manifests", "check render lint audit"},
      {"bindAll", kSwitch, "--bind-all", "check render audit diff lint"},
      {"kubernetesVersion", kTexts, "--kubernetes-version", "check render eval lint diff"},
      {"featureGates", kPairs, "--feature-gates", "check render eval lint diff"},
      {"namespace", kText, "--namespace", "check render eval lint"},
      {"plainNamespaces", kSwitch, "--plain-namespaces", "check render eval"},
      {"alone", kSwitch, "--alone", "check render eval"},
      {"typed", kSwitch, "--typed", "check render eval"},
      {"noPods", kSwitch, "--no-pods", "check render audit"},
      {"as", kText, "--as", "check render eval audit"},
      {"asGroups", kTexts, "--as-group", "check render eval audit"},
      {"cluster", kText, "--cluster", "check render"},
      {"trustDomain", kText, "--trust-domain", "check render"},
      {"skipAdvice", kTexts, "--skip-advice", "lint"},
      {"strict", kSwitch, "--strict", "lint"},
  };
  return kKeys;
}

}  // namespace usher::cli

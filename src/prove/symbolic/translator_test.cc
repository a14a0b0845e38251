// Random expressions on random objects must come to the same by their formulas as by the evaluator.

#include "prove/symbolic/translator.h"

#include <gtest/gtest.h>

#include <random>

#include "cel/compile.h"
#include "cel/render.h"
#include "document/builder.h"
#include "document/json_writer.h"
#include "document/parse.h"
#include "kube/api/kind.h"
#include "kube/decode/round_trip.h"
#include "policy/reader.h"
#include "prove/logic/evaluator.h"

namespace usher::prove {
namespace {

// Grammars: each $x is replaced by a random line of that letter, from the first few when deep.
const std::map<char, std::vector<std::string_view>> kExpressionGrammar = {
    {'b',
     {"true",
      "false",
      "has($p)",
      "object.spec.hostPID",
      "has(object.spec.hostPID)",
      "has($c.securityContext)",
      "$c.?securityContext.?privileged.orValue(false)",
      "($b && $b)",
      "($b || $b)",
      "!($b)",
      "($b ? $b : $b)",
      "($s == $s)",
      "($s != $s)",
      "($i < $i)",
      "($i >= $i)",
      "($i == $i)",
      "($i <= 1.5)",
      "(dyn($d) == dyn($d))",
      "(dyn($d) != dyn($d))",
      "($s in $l)",
      "($s in $m)",
      "(dyn($i) in dyn($d))",
      "dyn($d)",
      "$s.startsWith($s)",
      "$s.endsWith($s)",
      "$s.contains($s)",
      "$s.matches('^a|b.$')",
      "$s.matches($s)",
      "$C.all(c, $b)",
      "$C.exists(c, $b)",
      "$C.exists_one(c, $b)",
      "$l.all(s, $b)",
      "$m.exists(s, $b)",
      "$m.all(k, s, k != s || $b)",
      "$l.exists(n, s, n > 0 && $b)",
      "$o.hasValue()",
      "($o == $o)",
      "($l == $l)",
      "($m == $m)",
      "($c.ports == $c.ports)",
      "sets.contains($l, $l)",
      "sets.intersects($l, $l)",
      "isQuantity($s)",
      "$q.isLessThan($q)",
      "($q == $q)",
      "has($c.?resources.limits)",
      "has(dyn($d).a)",
      "has($m.a)",
      "dyn($d).all(x, x == 'a')",
      "$l.isSorted()"}},
    {'s',
     {"'a'",
      "'b'",
      "''",
      "'1Gi'",
      "dyn(s)",
      "$c.name",
      "$c.image",
      "$p",
      "$m.a",
      "$m[$s]",
      "$l[$i]",
      "($s + $s)",
      "($b ? $s : $s)",
      "$o.orValue($s)",
      "$o.value()",
      "$s.lowerAscii()",
      "$s.upperAscii()",
      "string($i)",
      "$l.join('-')",
      "dyn($d)"}},
    {'i',
     {"0",
      "1",
      "2",
      "9223372036854775807",
      "object.spec.priority",
      "size($l)",
      "size($m)",
      "size($s)",
      "size($C)",
      "size($c.resources)",
      "($i + $i)",
      "($i - $i)",
      "($i * 2)",
      "($i / 2)",
      "($i % 3)",
      "(-$i)",
      "($i * $i)",
      "int($s)",
      "$q.compareTo($q)",
      "$c.ports[0].containerPort",
      "$c.readinessProbe.tcpSocket.port",
      "($b ? $i : $i)"}},
    {'l',
     {"['a', 'b']", "[]", "$c.args", "[string($s)]", "[?$o]", "($l + $l)", "$s.split('a')",
      "$C.map(c, $s)", "$l.filter(s, $b)", "$m.map(s, $b, $s)", "($b ? $l : $l)",
      "$c.?args.orValue([])"}},
    {'m',
     {"{'a': 'b'}", "object.metadata.labels", "object.spec.nodeSelector", "{'a': $s}", "{?'b': $o}",
      "object.metadata.?labels.orValue({})", "$c.resources.limits"}},
    {'o',
     {"optional.none()", "object.spec.?hostname", "$m[?$s]", "$l[?$i]", "optional.of($s)",
      "optional.ofNonZeroValue($s)", "$o.or($o)", "$o.optMap(s, $s)", "$l.first()",
      "object.metadata.?labels.a", "$C[?0].name", "($b ? $o : $o)", "[$o][0]"}},
    {'c', {"dyn(c)", "object.spec.containers[0]", "dyn(c)", "$C[$i]"}},
    {'C',
     {"object.spec.containers", "object.spec.initContainers", "($C + $C)",
      "object.spec.?initContainers.orValue([])", "$C.filter(c, $b)"}},
    {'p',
     {"object.spec.hostname", "object.spec.dnsPolicy", "object.spec.nothing", "object.free.a"}},
    {'q', {"quantity('1Gi')", "quantity($c.resources.limits.cpu)", "quantity($s)", "$q.add($q)"}},
    {'d',
     {"null", "object.free", "object.free.a", "$s", "$i", "$l", "$m", "$c", "$b", "1.0", "$o"}}};

const std::map<char, std::vector<std::string_view>> kObjectGrammar = {
    {'P',
     {"{metadata: {labels: $m}, spec: {containers: [$c], hostname: $s, priority: $i}}",
      "{spec: {containers: [$c, $c], initContainers: [$c], hostPID: $b, nodeSelector: $m}}"}},
    {'c',
     {"{name: a, image: b, args: $l, ports: [{containerPort: 1}]}",
      "{name: b, image: aB, securityContext: {privileged: $b}, resources: {limits: {cpu: 1}}}",
      "{name: ab, image: a, readinessProbe: {tcpSocket: {port: $d}}, securityContext: {}}"}},
    {'m', {"{}", "{a: $s}", "{b: $s, a: $s}"}},
    {'l', {"[]", "[$s]", "[$s, $s]"}},
    {'s', {"a", "b", "''", "'2'", "aba"}},
    {'i', {"0", "1", "-3"}},
    {'b', {"true", "false"}},
    {'d', {"1", "a"}},
    {'F', {"null", "true", "1", "1.5", "a", "[a, 1]", "{a: $F}", "{a: $s}"}}};

std::string expand(const std::map<char, std::vector<std::string_view>>& grammar, char symbol,
                   int depth, std::mt19937& random) {
  const std::vector<std::string_view>& lines = grammar.at(symbol);
  const std::string_view line =
      lines[random() % (depth > 0 ? lines.size() : std::min<size_t>(3, lines.size()))];
  std::string text;
  for (size_t at = 0; at < line.size(); ++at) {
    const bool is_symbol = line[at] == '$' && at + 1 < line.size() && is_letter(line[at + 1]);
    text += is_symbol ? expand(grammar, line[++at], depth - 1, random) : std::string(1, line[at]);
  }
  return text;
}

// A Pod with one more field, which may hold anything.
const kube::Schema& schema_of_test_object() {
  static const kube::Schema& pod = *kube::find_built_in_kind("v1", "Pod")->schema;
  static const kube::Schema kAnything;
  static const kube::Property kFields[] = {
      {"free", &kAnything}, *pod.find("metadata"), *pod.find("spec")};
  static const kube::Schema kObject = {.type = kube::SchemaType::kObject, .properties = kFields};
  return kObject;
}

std::string outcome_of_formula(const Symbolic& value, Symbols& symbols, Evaluator& evaluator) {
  std::string outcome = "error";
  for (const Case& one : value) {
    if (!evaluator.holds(one.guard)) continue;
    if (outcome != "error") return "two cases at once";
    outcome = cel::to_text(evaluator.value(as_term(symbols, one)));
  }
  return outcome;
}

TEST(Translator, AgreesWithTheEvaluator) {
  std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  Arena arena;
  std::vector<Value> objects;
  for (int i = 0; i < 12; ++i) {
    const Value pod = kube::round_trip(arena, *kube::find_built_in_kind("v1", "Pod")->schema,
                                       *parse_yaml(arena, expand(kObjectGrammar, 'P', 9, random)));
    const Value free = *parse_yaml(arena, expand(kObjectGrammar, 'F', 3, random));
    objects.push_back(with_field(arena, pod, "free", free));
  }
  const policy::Libraries libraries({36});
  const cel::Environment environment = kubecel::admission_environment(libraries.for_stored, {});
  Functions functions(libraries.for_stored);
  std::map<std::string, int> outcomes;
  for (int round = 0; round < 2500; ++round) {
    const std::string source = fmt::format("object.spec.containers.all(c, ['a'].all(s, {}))",
                                           expand(kExpressionGrammar, 'b', 2 + round % 3, random));
    const cel::Compilation compiled = cel::compile(source, environment);
    const Result<cel::Program> program = compiled ? cel::Program::plan(compiled.ast) : Diagnostic();
    if (!program) continue;
    Terms terms(functions);
    Symbols symbols(terms);
    const Term input = terms.input("object", &schema_of_test_object());
    Translator translator(symbols, {symbols.read(input)});
    const Symbolic value = translator.translate(*compiled.ast);
    bool has_unknown = false;
    for (const Case& one : value) {
      for_each_term(one.guard, [&](Term term) { has_unknown |= term->op == Op::kUnknown; });
    }
    for (const Value object : has_unknown ? std::vector<Value>() : objects) {
      Arena scratch;
      const cel::Outcome real = program->evaluate({{&object, 1}, scratch});
      if (real.cancelled) continue;
      const Assignment assigned = {{input, object}};
      Evaluator evaluator(scratch, &assigned);
      const std::string wanted = real.value.is_error() ? "error" : cel::to_text(real.value);
      const std::string got = outcome_of_formula(value, symbols, evaluator);
      EXPECT_EQ(got, wanted) << source << "\n" << to_json(object);
      if (got != wanted) break;
      ++outcomes[wanted];
    }
  }
  for (const char* outcome : {"true", "false", "error"})
    EXPECT_GT(outcomes[outcome], 3000) << outcome;
}

}  // namespace
}  // namespace usher::prove

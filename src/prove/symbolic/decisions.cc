#include "prove/symbolic/decisions.h"

#include "document/builder.h"
#include "document/json_writer.h"
#include "policy/params.h"
#include "prove/symbolic/comparison.h"

namespace usher::prove {

bool Enforcement::may_match(const Scenario& scenario) const {
  return prove::may_match(policy().matcher, scenario) &&
         !policy::is_exempt(*scenario.resource, bound->is_static);
}

std::vector<Enforcement> enforcements_of(const policy::PolicySet& policies,
                                         const policy::Cluster& cluster) {
  std::vector<Enforcement> all;
  for (const policy::BoundPolicy& bound : policies.all()) {
    for (const auto& binding : bound.bindings) all.push_back({&bound, binding.get(), &cluster});
  }
  return all;
}

// They exclude each other: the first rule that takes the request chooses the version.
std::vector<Decisions::Match> Decisions::rule_matches(std::span<const policy::ResourceRule> rules,
                                                      bool takes_equivalents) {
  const Scenario& scenario = request_.scenario;
  std::vector<Match> found;
  Term is_taken = terms_.boolean(false);
  const auto try_rule = [&](const policy::ResourceRule& rule, const kube::Kind* version) {
    if (!takes(rule, scenario, *version)) return;
    std::vector<Term> names = {terms_.boolean(rule.resource_names.empty())};
    for (const Value name : rule.resource_names) {
      names.push_back(terms_.equal(request_.name, terms_.constant(name)));
    }
    const Term holds = terms_.both(terms_.negation(is_taken), terms_.any(std::move(names)));
    is_taken = terms_.either(is_taken, holds);
    if (!found.empty() && found.back().version == version) {
      found.back().holds = terms_.either(found.back().holds, holds);
    } else if (!holds->is_false()) {
      found.push_back({holds, version});
    }
  };
  for (const policy::ResourceRule& rule : rules) try_rule(rule, scenario.resource);
  for (const policy::ResourceRule& rule : rules) {
    for (const kube::Kind* version : scenario.resource->equivalents) {
      const bool is_served = !scenario.part || version->find_subresource(scenario.part->name);
      if (takes_equivalents && is_served) try_rule(rule, version);
    }
  }
  return found;
}

Term Decisions::selects(Value selector, const Symbolic& object) {
  const Symbolic metadata = request_.field(object, "metadata");
  const Symbolic labels = request_.field(metadata, "labels");
  std::vector<Term> met = {symbols_.is_defined(metadata)};
  const auto is_among = [&](const Symbolic& label, std::span<const Value> values) {
    std::vector<Term> ways;
    for (const Value value : values)
      ways.push_back(are_equal(symbols_, label, symbols_.constant(value)));
    return terms_.any(std::move(ways));
  };
  for (const auto& [key, value] : selector["matchLabels"].entries()) {
    met.push_back(is_among(request_.field(labels, key.text()), {&value, 1}));
  }
  for (const Value requirement : selector["matchExpressions"].items()) {
    const Symbolic label = request_.field(labels, requirement["key"].text());
    const std::string_view op = requirement["operator"].text();
    const Term holds = op == "In" || op == "NotIn" ? is_among(label, requirement["values"].items())
                                                   : symbols_.is_defined(label);
    met.push_back(op == "In" || op == "Exists" ? holds : terms_.negation(holds));
  }
  return terms_.all(std::move(met));
}

Symbolic Decisions::namespace_in(const policy::Cluster& cluster) {
  Symbolic object = request_.any_namespace();
  for (const std::string_view name : fixed_) {
    if (!cluster.defines_namespace(name)) continue;
    Arena& arena = terms_.arena();
    MapBuilder stored(arena, cluster.find_namespace(name, arena));
    MapBuilder metadata(arena, stored["metadata"]);
    metadata.erase("managedFields").erase("ownerReferences").erase("selfLink");
    stored.erase("apiVersion").erase("kind").set("metadata", metadata.build());
    object = symbols_.choice(terms_.equal(request_.namespace_name, terms_.string(name)),
                             symbols_.constant(stored.build()), object);
  }
  return object;
}

std::vector<Decisions::Match> Decisions::matches(const policy::Matcher& matcher, Value written,
                                                 const policy::Cluster& cluster) {
  const Scenario& scenario = request_.scenario;
  std::vector<Match> found = matcher.rules.empty()
                                 ? std::vector<Match>{{terms_.boolean(true), scenario.resource}}
                                 : rule_matches(matcher.rules, matcher.takes_equivalents);
  std::vector<Term> rest;
  for (const Match& exclusion : rule_matches(matcher.exclusions, matcher.takes_equivalents)) {
    rest.push_back(terms_.negation(exclusion.holds));
  }
  if (!found.empty() && !matcher.object_selector.selects_everything()) {
    rest.push_back(terms_.either(selects(written["objectSelector"], request_.object()),
                                 selects(written["objectSelector"], request_.old_object())));
  }
  if (!found.empty() && !matcher.namespace_selector.selects_everything()) {
    const Value selector = written["namespaceSelector"];
    if (scenario.resource->is("", "Namespace")) {
      const bool is_written = !scenario.part && scenario.verb != kube::Verb::kDelete;
      rest.push_back(selects(selector, is_written ? request_.object() : request_.old_object()));
    } else if (scenario.resource->namespaced) {
      rest.push_back(selects(selector, namespace_in(cluster)));
    }
  }
  const Term is_selected = terms_.all(std::move(rest));
  for (Match& match : found) match.holds = terms_.both(match.holds, is_selected);
  std::erase_if(found, [](const Match& match) { return match.holds->is_false(); });
  return found;
}

Term Decisions::binding_matches(const Enforcement& enforcement) {
  const policy::Binding& binding = *enforcement.binding;
  std::vector<Term> ways;
  for (const Match& match :
       matches(binding.matcher, binding.spec["matchResources"], *enforcement.cluster)) {
    ways.push_back(match.holds);
  }
  return terms_.any(std::move(ways));
}

Decisions::Parameters Decisions::parameters(const Enforcement& enforcement) {
  const policy::Binding& binding = *enforcement.binding;
  const std::optional<policy::ParamKind>& kind = enforcement.policy().param_kind;
  const policy::ParamSet* available = kind ? enforcement.cluster->find_params(*kind) : nullptr;
  Parameters all = {{}, terms_.boolean(false)};
  const auto add_those_for = [&](std::string_view in_namespace, Term is_in_it) {
    const policy::ChosenParams chosen =
        policy::choose_params(binding, available, in_namespace, terms_.arena());
    if (!chosen.error.empty()) all.are_missing = terms_.either(all.are_missing, is_in_it);
    for (const policy::Param& param : chosen.params) {
      // An example must never be made of a Secret's values.
      const bool is_secret = param.manifest && *kind == policy::ParamKind{"v1", "Secret"};
      all.chosen.push_back(
          {is_in_it, is_secret ? symbols_.read(terms_.unknown(to_json(param.manifest->value()), {}))
                               : symbols_.constant(param.object)});
    }
  };
  const Term own = request_.namespace_name;
  Term is_elsewhere = terms_.boolean(true);
  const bool follows_request = available && available->namespaced && binding.param_ref &&
                               binding.param_ref->namespace_name.empty() && !own->is_constant();
  if (follows_request) {
    for (const auto& [in_namespace, params] : available->by_namespace) {
      const Term is_in_it = terms_.equal(own, terms_.string(in_namespace));
      add_those_for(in_namespace, is_in_it);
      is_elsewhere = terms_.both(is_elsewhere, terms_.negation(is_in_it));
    }
  }
  add_those_for(own->is_constant() ? "" : "(any other)", is_elsewhere);
  return all;
}

Translator& Decisions::translator(const Enforcement& enforcement, policy::ExpressionRole stage,
                                  const kube::Kind& version, const Symbolic& params) {
  SymbolicSlots slots = request_.slots(stage, version);
  slots[kubecel::kParamsSlot] = params;
  const bool has_namespace = stage != policy::ExpressionRole::kConditions && version.namespaced &&
                             enforcement.policy().reads(kubecel::kNamespaceObjectSlot);
  slots[kubecel::kNamespaceObjectSlot] =
      has_namespace ? namespace_in(*enforcement.cluster) : symbols_.constant({});
  return translators_.emplace_back(symbols_, std::move(slots), enforcement.policy().variables);
}

// One that is false outweighs the errors of others.
Decisions::Conditions Decisions::conditions(const Enforcement& enforcement,
                                            const kube::Kind& version, const Symbolic& params) {
  if (enforcement.policy().conditions.empty()) return {terms_.boolean(true), terms_.boolean(false)};
  Translator& stage = translator(enforcement, policy::ExpressionRole::kConditions, version, params);
  std::vector<Term> are_false;
  std::vector<Term> are_met;
  for (const policy::NamedExpression& condition : enforcement.policy().conditions) {
    const Symbolic value = stage.translate(condition.expression->ast());
    are_false.push_back(symbols_.is_false(value));
    are_met.push_back(symbols_.where(
        value, [](const Case& one) { return !one.is_constant() || !one.term->is_false(); }));
  }
  const Term all_are_met = terms_.all(std::move(are_met));
  return {all_are_met,
          terms_.negation(terms_.either(all_are_met, terms_.any(std::move(are_false))))};
}

Term Decisions::evaluation_denies(const Enforcement& enforcement, const kube::Kind& version,
                                  const Symbolic& params) {
  using enum policy::ExpressionRole;
  const policy::Policy& policy = enforcement.policy();
  const bool has_deny = contains(enforcement.binding->actions, Action::kDeny);
  if (!has_deny && policy.annotations.empty()) return terms_.boolean(false);
  const Conditions gate = conditions(enforcement, version, params);
  std::vector<Term> failures;
  const auto fail_unless = [&](const Symbolic& value, const auto& is_fine) {
    failures.push_back(policy.fails_closed
                           ? terms_.negation(symbols_.where(value, is_fine))
                           : symbols_.where(value, [&](const Case& one) { return !is_fine(one); }));
  };
  if (has_deny) {
    Translator& stage = translator(enforcement, kValidations, version, params);
    for (const policy::Validation& validation : policy.validations) {
      fail_unless(stage.translate(validation.expression->ast()),
                  [](const Case& one) { return one.is_constant() && one.term->is_true(); });
    }
  }
  // These deny whatever the binding's actions are.
  for (const policy::NamedExpression& annotation : policy.annotations) {
    fail_unless(translator(enforcement, kAnnotations, version, params)
                    .translate(annotation.expression->ast()),
                [](const Case& one) { return one.is(Sort::kString) || one.is(ValueKind::kNull); });
  }
  return terms_.either(terms_.both(terms_.boolean(has_deny && policy.fails_closed), gate.fail),
                       terms_.both(gate.are_met, terms_.any(std::move(failures))));
}

Term Decisions::denies(const Enforcement& enforcement) {
  if (!enforcement.may_match(request_.scenario)) return terms_.boolean(false);
  const policy::Policy& policy = enforcement.policy();
  const Term fails_closed = terms_.boolean(policy.fails_closed);
  const bool is_unserved =
      policy.param_kind && !enforcement.cluster->find_params(*policy.param_kind);
  std::vector<Term> ways;
  for (const auto& [holds, version] :
       matches(policy.matcher, policy.spec["matchConstraints"], *enforcement.cluster)) {
    if (is_unserved) {
      ways.push_back(terms_.both(holds, fails_closed));
      continue;
    }
    const Term is_bound = terms_.both(holds, binding_matches(enforcement));
    if (is_bound->is_false()) continue;
    const Parameters params = parameters(enforcement);
    std::vector<Term> causes = {terms_.both(params.are_missing, fails_closed)};
    for (const auto& [is_chosen, value] : params.chosen) {
      causes.push_back(terms_.both(is_chosen, evaluation_denies(enforcement, *version, value)));
    }
    ways.push_back(terms_.both(is_bound, terms_.any(std::move(causes))));
  }
  return terms_.any(std::move(ways));
}

std::vector<ValidationOutcomes> Decisions::outcomes(const Enforcement& enforcement,
                                                    bool for_any_params) {
  const policy::Policy& policy = enforcement.policy();
  const Term no = terms_.boolean(false);
  std::vector<ValidationOutcomes> all(policy.validations.size(), {no, no, no});
  if (!enforcement.may_match(request_.scenario)) return all;
  std::vector<Parameter> params;
  if (policy.param_kind && for_any_params) {
    params = {{terms_.boolean(true), symbols_.read(terms_.unknown("params", {}))}};
  } else if (!policy.param_kind || enforcement.cluster->find_params(*policy.param_kind)) {
    params = parameters(enforcement).chosen;
  }
  for (const auto& [holds, version] :
       matches(policy.matcher, policy.spec["matchConstraints"], *enforcement.cluster)) {
    for (const auto& [is_chosen, param] : params) {
      const Term runs = terms_.all({holds, binding_matches(enforcement), is_chosen,
                                    conditions(enforcement, *version, param).are_met});
      if (runs->is_false()) continue;
      Translator& stage =
          translator(enforcement, policy::ExpressionRole::kValidations, *version, param);
      const auto add = [&](Term& sum, Term more) {
        sum = terms_.either(sum, terms_.both(runs, more));
      };
      for (size_t i = 0; i < all.size(); ++i) {
        const Symbolic value = stage.translate(policy.validations[i].expression->ast());
        add(all[i].passes, symbols_.is_true(value));
        add(all[i].fails, symbols_.is_false(value));
        add(all[i].errs, terms_.negation(symbols_.is_bool(value)));
      }
    }
  }
  return all;
}

}  // namespace usher::prove

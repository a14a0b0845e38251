#include "prove/search/bounds.h"

#include <map>
#include <set>

#include "base/text.h"

namespace usher::prove {
namespace {

// The same for all items of a list: "object.spec.containers.*.resources".
std::string general_path(Term place) {
  if (place->op == Op::kInput) return std::string(place->constant.text());
  const kube::Schema* parent = (*place)[0]->shape.schema;
  const bool is_field = place->op == Op::kMember && (*place)[1]->is_constant() &&
                        !(parent && parent->type == kube::SchemaType::kMap);
  return concatenate(
      {general_path((*place)[0]), ".", is_field ? (*place)[1]->constant.text() : "*"});
}

class Unroller {
 public:
  Unroller(Terms& terms, Bounds bounds) : terms_(terms), bounds_(bounds) {}

  Term run(Term formula) {
    for_each_term(formula, [this](Term term) {
      const TermNode& node = *term;
      if ((node.op == Op::kMember || node.op == Op::kHas) && node[0]->is_of_input &&
          node[1]->is_constant()) {
        std::vector<Term>& keys = named_keys_[general_path(node[0])];
        if (!contains(keys, node[1])) keys.push_back(node[1]);
      }
    });
    limits_.push_back(unroll(formula));
    return terms_.all(limits_);
  }

 private:
  // An item of a list, or an entry of a map.
  struct Slot {
    Term is_there;
    Term key;
    Term value;
  };

  Term unroll(Term term) {
    if (term->args.empty()) return term;
    if (const auto known = done_.find(term); known != done_.end()) return known->second;
    std::vector<Term> args(term->args.begin(), term->args.end());
    // A loop's body waits for its variable.
    for (Term& arg : std::span(args).first(term->is_binder() ? 1 : args.size())) arg = unroll(arg);
    const Term unrolled = split_choices(*term, args);
    return done_[term] = unrolled;
  }

  // f(c ? a : b) becomes c ? f(a) : f(b), so that each function is of leaves alone.
  Term split_choices(const TermNode& node, std::vector<Term>& args) {
    for (size_t i = 0; node.op != Op::kIf && i < (node.is_binder() ? 1 : args.size()); ++i) {
      const Term arg = args[i];
      if (arg->op != Op::kIf || arg->sort == Sort::kInt) continue;
      args[i] = (*arg)[1];
      const Term then = split_choices(node, args);
      args[i] = (*arg)[2];
      const Term otherwise = split_choices(node, args);
      args[i] = arg;
      return terms_.choice((*arg)[0], then, otherwise);
    }
    if (node.is_binder()) return loop(node, args[0]);
    const bool is_look_up = node.op == Op::kMember || node.op == Op::kHas || node.op == Op::kItem;
    if (is_look_up && args[0]->is_of_input && !is_own_slot(args[0], args[1])) {
      return look_up(node.op, args[0], args[1]);
    }
    return terms_.with_args(node, args);
  }

  bool is_own_slot(Term container, Term key) {
    return key->is_constant() &&
           (key->sort == Sort::kInt || kube::has_fixed_fields(container->shape.schema) ||
            contains(named_keys_[general_path(container)], key));
  }

  Term look_up(Op op, Term container, Term key) {
    Term found = op == Op::kHas ? terms_.boolean(false) : terms_.constant({});
    for (const Slot& slot : slots_of(container, key->sort)) {
      const Term is_it = terms_.both(slot.is_there, terms_.equal(slot.key, key));
      found = terms_.choice(is_it, op == Op::kHas ? terms_.boolean(true) : slot.value, found);
    }
    return found;
  }

  Term loop(const TermNode& node, Term range) {
    if (!range->is_of_input) {
      std::vector<Term> args = {range, node[1]};
      for (const Term part : node.args.subspan(2)) args.push_back(unroll(part));
      return terms_.with_args(node, args);
    }
    std::vector<Term> parts;
    Term count = terms_.integer(0);
    Term list = terms_.make(Op::kList, {});
    for (const Slot& slot : slots_of(range, node[1]->sort)) {
      const auto at_slot = [&](Term body) {
        return unroll(terms_.substitute(body, node[1], slot.key));
      };
      const Term holds = at_slot(node[2]);
      const Term is_chosen = terms_.both(slot.is_there, holds);
      if (node.op == Op::kForAll) {
        parts.push_back(terms_.implies(slot.is_there, holds));
      } else if (node.op == Op::kCount) {
        count = terms_.make(
            Op::kAdd, {count, terms_.choice(is_chosen, terms_.integer(1), terms_.integer(0))});
      } else {
        list = appended(list, is_chosen, at_slot(node[3]));
      }
    }
    return node.op == Op::kForAll  ? terms_.all(std::move(parts))
           : node.op == Op::kCount ? count
                                   : list;
  }

  Term appended(Term list, Term is_chosen, Term item) {
    const Term args[] = {list, terms_.make(Op::kList, {item})};
    return terms_.choice(is_chosen, terms_.call(*terms_.functions().function("a + b"), args), list);
  }

  const std::vector<Slot>& slots_of(Term container, Sort key_sort) {
    const auto [entry, is_new] = slots_.try_emplace({container, key_sort});
    std::vector<Slot>& slots = entry->second;
    if (!is_new) return slots;
    const bool is_map = key_sort == Sort::kString;
    for (const Term key : is_map ? named_keys_[general_path(container)] : std::vector<Term>()) {
      slots.push_back({terms_.make(Op::kHas, {container, key}), key,
                       terms_.make(Op::kMember, {container, key})});
    }
    const kube::Schema* item = kube::shape_of_item(container->shape.schema).schema;
    const bool holds_objects = !is_map && (!item || item->type == kube::SchemaType::kObject);
    const int most = holds_objects ? bounds_.objects : bounds_.others;
    const Term size = terms_.make(Op::kSize, {container});
    limits_.push_back(terms_.less(size, terms_.integer(most + 1)));
    for (int i = 0; i < most; ++i) {
      const Term index = terms_.integer(i);
      const Slot slot = {terms_.less(index, size),
                         is_map ? terms_.make(Op::kKeyAt, {container, index}) : index,
                         terms_.make(Op::kItem, {container, index})};
      for (const Slot& earlier : is_map ? std::span<const Slot>(slots) : std::span<const Slot>()) {
        limits_.push_back(
            terms_.implies(slot.is_there, terms_.negation(terms_.equal(slot.key, earlier.key))));
      }
      if (is_map) done_[terms_.make(Op::kMember, {container, slot.key})] = slot.value;
      done_[slot.key] = slot.key;
      slots.push_back(slot);
    }
    return slots;
  }

  Terms& terms_;
  Bounds bounds_;
  StringMap<std::vector<Term>> named_keys_;
  std::map<std::pair<Term, Sort>, std::vector<Slot>> slots_;
  std::unordered_map<Term, Term> done_;
  std::vector<Term> limits_;
};

}  // namespace

Term within_bounds(Terms& terms, Term formula, Bounds bounds) {
  return Unroller(terms, bounds).run(formula);
}

}  // namespace usher::prove

"""Generates tall stacks of selections, choices and optionals over a few small values.

The server merges these into one path in ways that its result shows, and the general grammar
seldom puts three of them together.
"""

from random import Random

LEAVES = [
    "object.spec.deep",
    "object.spec.counts",
    "object.spec.mixed",
    "object.spec.nil",
    "object.spec.absent",
    "object.?spec.deep",
    "object.spec.?absent",
    "object.spec.items[?2]",
    "dyn({'a': 1})",
    "dyn({'a': optional.of({'a': 1})})",
    "dyn([optional.of([1])])",
    "optional.of(dyn({'a': 1}))",
    "optional.of(dyn([1]))",
    "optional.of(dyn(1))",
    "optional.none()",
    "dyn(1)",
    "dyn(ip('::1'))",
    "dyn(int)",
]
# @ is the stack so far, and # another, lower one.
STEPS = ["@.a", "@.a", "@.?a", "@.?a", "@.b", "@.?b", "@[0]", "@[?0]", "@['' + 'a']", "@[?'a']"]
WRAPPERS = [
    "(true ? @ : #)",
    "(object.spec.t ? @ : dyn(#))",
    "(false ? dyn(#) : @)",
    "dyn(@)",
    "[@][0]",
    "[@][?0]",
    "[dyn(@)]",
    "{'a': @}.a",
    "{'a': @}.?a",
    "{'a': dyn(@)}",
    "{?'a': optional.of(@)}",
    "optional.of(@)",
    "optional.ofNonZeroValue(@)",
    "optional.of(1).optMap(n, @)",
    "optional.of(1).optFlatMap(n, dyn(@))",
    "dyn(@).or(dyn(#))",
    "dyn(@).orValue(dyn(#))",
    "dyn(@).value()",
]
# $ is a stack over the variable.
BINDERS = [
    "[dyn(@)].map(v, $)[0]",
    "[{'a': dyn(@)}].map(v, $)[0]",
    "optional.of(dyn(@)).optMap(v, $)",
    "dyn(@).optMap(v, $)",
    "dyn(@).optFlatMap(v, dyn($))",
]
TESTS = [
    "has(@.a)",
    "has(dyn(@).a)",
    "(true ? has(@.a) : false)",
    "dyn(@).hasValue()",
    "dyn(@) == optional.of(1)",
    "dyn(@) == 1",
    "{'': true}['%s'.format([type(@)])]",
    "{'': true}['%s'.format([type(dyn(@).value())])]",
]


class PathGenerator:
    def __init__(self, random: Random) -> None:
        self._random = random

    def condition(self) -> str:
        stack = self._stack(self._random.randint(2, 6), LEAVES)
        return self._random.choice(TESTS).replace("@", stack)

    def _stack(self, height: int, leaves: list[str]) -> str:
        if height == 0:
            return self._random.choice(leaves)
        (templates,) = self._random.choices([STEPS, WRAPPERS, BINDERS], weights=[4, 6, 1])
        template = self._random.choice(templates)
        template = template.replace("#", self._stack(height // 3, leaves))
        if "$" in template:
            template = template.replace("$", self._stack(height // 2, ["v"]))
        return template.replace("@", self._stack(height - 1, leaves))

"""Puts generated expressions, policies and requests to usher and to a real kube-apiserver."""

from dataclasses import dataclass, field

from harness import Json


@dataclass
class Tally:
    agreed: int = 0
    # Cases to which the server gave no steady answer, or that it refused before any policy.
    unanswered: int = 0
    # Cases as they are recorded, with usher's answer beside the server's, under "usher".
    disagreements: list[Json] = field(default_factory=list)

    def count(self, case: Json, ours: object, agrees: bool) -> None:
        if agrees:
            self.agreed += 1
        else:
            self.disagreements.append(case | {"usher": ours})

    def __str__(self) -> str:
        differing = len(self.disagreements)
        return f"{self.agreed} agree, {differing} differ, {self.unanswered} have no answer"

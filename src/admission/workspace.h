#pragma once

#include <utility>
#include <vector>

#include "base/arena.h"
#include "policy/phase.h"

namespace usher::admission {

// The arenas of one object. They come from those that the thread has used before, and so keep their
// first block from one object to the next.
class Workspace {
 public:
  Workspace() = default;
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    give_back(scratch);
    give_back(arena);
  }

  Arena arena = borrow();
  Arena scratch = borrow();

 private:
  static std::vector<Arena>& idle() {
    thread_local std::vector<Arena> arenas;
    return arenas;
  }

  static Arena borrow() {
    if (idle().empty()) {
      // Room for one more, since giving back must not throw.
      idle().reserve(idle().capacity() + 1);
      return Arena(policy::kEvaluationMemory);
    }
    Arena last = std::move(idle().back());
    idle().pop_back();
    return last;
  }

  static void give_back(Arena& used) {
    used.reset();
    idle().push_back(std::move(used));
  }
};

}  // namespace usher::admission

// Each worker takes a batch of documents and carries it through four steps. Parsing and judging
// run in parallel. Between them, and at the end, batches take turns in input order: to let
// Namespaces and CRDs change the state for what follows, and to print.

#include "cli/pipeline.h"

#include <sched.h>

#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "base/text.h"
#include "cli/manifest_filter.h"
#include "cli/memory_cap.h"

namespace usher::cli {
namespace {

constexpr size_t kBatchBytes = 64 * 1024;
constexpr size_t kBatchItems = 16;

// Lets the holders of tickets 0, 1, 2... through, one at a time.
class Turnstile {
 public:
  template <typename Action>
  void in_turn(size_t ticket, Action action) {
    std::unique_lock lock(mutex_);
    turned_.wait(lock, [&] { return next_ == ticket || broken_; });
    if (!broken_) action();
    ++next_;
    turned_.notify_all();
  }

  // For when the holder of a ticket will never come.
  void break_open() {
    const std::scoped_lock lock(mutex_);
    broken_ = true;
    turned_.notify_all();
  }

 private:
  std::mutex mutex_;
  std::condition_variable turned_;
  size_t next_ = 0;
  bool broken_ = false;
};

struct Item {
  const InputFile* file;
  std::optional<RawDocument> unparsed = {};
  ManifestPtr manifest = {};
  std::vector<Diagnostic> warnings = {};
  std::optional<State> state = {};  // Set if the manifest is to be judged.
  ObjectOutput output = {};
};

using Batch = std::vector<Item>;

template <typename Items>
void parse_into(Item item, Items& items) {
  Result<ParsedManifests> parsed = parse_manifests(std::move(*item.unparsed), item.file->name());
  item.unparsed.reset();
  if (!parsed) item.output.errors.push_back(parsed.error());
  if (parsed) item.warnings = std::move(parsed->warnings);
  if (parsed && !parsed->manifests.empty()) item.manifest = parsed->manifests.front();
  const InputFile* file = item.file;
  items.push_back(std::move(item));
  for (size_t i = 1; parsed && i < parsed->manifests.size(); ++i) {
    items.push_back({.file = file, .manifest = std::move(parsed->manifests[i])});
  }
}

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

class Pipeline {
 public:
  Pipeline(std::span<const InputFile> files, State state, Console& console,
           const ObjectHandlers& handlers)
      : handlers_(handlers), reader_(files), state_(std::move(state)), console_(console) {}

  report::VerdictTally run() {
    work();
    // Only this thread starts others, and it has finished doing so.
    for (std::thread& thread : threads_) thread.join();
    if (failure_) std::rethrow_exception(failure_);
    if (const auto notice = filter_.skipped_notice()) console_.notice(*notice);
    tally_.skipped_files = filter_.skipped_files();
    return tally_;
  }

 private:
  void work() {
    try {
      while (!stopped_ && process_batch()) {
      }
    } catch (...) {
      if (!stopped_.exchange(true)) failure_ = std::current_exception();
      to_state_.break_open();
      to_print_.break_open();
    }
  }

  bool process_batch() {
    size_t ticket = 0;
    Batch taken = take_batch(ticket);
    if (taken.empty()) return false;
    Batch batch;
    batch.reserve(taken.size());
    for (Item& item : taken) {
      item.unparsed ? parse_into(std::move(item), batch) : batch.push_back(std::move(item));
    }
    to_state_.in_turn(ticket, [&] { assign_states(batch); });
    for (Item& item : batch) {
      if (item.state) handlers_.judge(Document(item.manifest), *item.state, item.output);
    }
    to_print_.in_turn(ticket, [&] { print(batch); });
    return true;
  }

  Batch take_batch(size_t& ticket) {
    const std::scoped_lock lock(reading_);
    Batch batch;
    size_t bytes = 0;
    bool has_more = true;
    while (bytes < kBatchBytes && batch.size() < kBatchItems && (has_more = refill())) {
      bytes += waiting_.front().unparsed ? waiting_.front().unparsed->text.size() : 0;
      batch.push_back(std::move(waiting_.front()));
      waiting_.pop_front();
    }
    if (!batch.empty()) ticket = tickets_++;
    // A small run is over before a thread would have started.
    if (ticket == 0 && has_more) {
      for (size_t i = 1; i < affordable_threads(usable_cores()); ++i)
        threads_.emplace_back([this] { work(); });
    }
    return batch;
  }

  bool refill() {
    if (!waiting_.empty()) return true;
    std::optional<InputReader::Piece> piece = reader_.next();
    if (!piece) return false;
    Item item = {piece->file};
    if (auto* raw = std::get_if<RawDocument>(&piece->content)) {
      item.unparsed = std::move(*raw);
    } else {
      item.output.errors.push_back(std::get<Diagnostic>(piece->content));
    }
    // A large document may be a List, whose items all workers should share.
    if (item.unparsed && item.unparsed->text.size() > kBatchBytes) {
      parse_into(std::move(item), waiting_);
    } else {
      waiting_.push_back(std::move(item));
    }
    return true;
  }

  void assign_states(Batch& batch) {
    for (Item& item : batch) {
      if (!item.manifest) continue;
      if (filter_.accepts(*item.file, *item.manifest, item.output.errors)) {
        item.state = std::exchange(state_, state_.after(Document(item.manifest)));
      } else {
        item.warnings.clear();
      }
    }
  }

  void print(const Batch& batch) {
    for (const Item& item : batch) {
      for (const Diagnostic& warning : item.warnings) console_.warning(warning);
      for (const std::string& notice : item.output.notices) console_.notice({notice});
      for (const Diagnostic& error : item.output.errors) console_.error(error);
      handlers_.publish(item.output);
      tally_ += item.output.tally;
      tally_.errors += item.output.errors.size();
    }
    console_.progress(tally_.objects, "object");
    if (console_.has_failed()) stopped_ = true;
  }

  const ObjectHandlers& handlers_;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr failure_;

  std::mutex reading_;
  InputReader reader_;
  std::deque<Item> waiting_;
  size_t tickets_ = 0;
  std::vector<std::thread> threads_;

  Turnstile to_state_;
  ManifestFilter filter_;
  State state_;

  Turnstile to_print_;
  Console& console_;
  report::VerdictTally tally_;
};

}  // namespace

report::VerdictTally run_pipeline(std::span<const InputFile> files, State state, Console& console,
                                  const ObjectHandlers& handlers) {
  report::VerdictTally tally = Pipeline(files, std::move(state), console, handlers).run();
  if (tally.objects + tally.errors == 0) {
    const ObjectOutput output = {
        .errors = {{"found no objects", files.size() == 1 ? files[0].name() : ""}}};
    console.error(output.errors[0]);
    handlers.publish(output);
    tally.errors = 1;
  }
  return tally;
}

}  // namespace usher::cli

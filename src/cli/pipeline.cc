// Documents go in batches through reading, parsing, judging and printing. Batches get their states
// in input order, which lets Namespaces and CRDs change the state for what follows, and are printed
// in that order. A worker keeps to the batches that it read, because memory is slow to move between
// cores, and takes another's only when it would be idle.

#include "cli/pipeline.h"

#include <sched.h>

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
constexpr size_t kBatchesAheadOfWorker = 8;

struct Item {
  const InputFile* file;
  size_t bytes = 0;  // Of its document, if it is the first item of that.
  std::optional<RawDocument> unparsed = {};
  ManifestPtr manifest = {};
  std::vector<Diagnostic> warnings = {};
  std::optional<State> state = {};  // Set if the manifest is to be judged.
  ObjectOutput output = {};
};

enum class Whose : uint8_t { kOwn, kAny };

struct Batch {
  enum class Stage : uint8_t { kInWork, kUnparsed, kParsed, kHasStates, kJudged };

  Stage stage = Stage::kInWork;
  std::thread::id worker = std::this_thread::get_id();  // The last that worked on it.
  size_t bytes = 0;
  std::vector<Item> items;

  bool waits(Stage at, Whose whose) const {
    return stage == at && (whose == Whose::kAny || worker == std::this_thread::get_id());
  }
};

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
    // Others are started only with the first batch, which this thread has read.
    for (std::thread& thread : threads_) thread.join();
    if (failure_) std::rethrow_exception(failure_);
    if (const auto notice = filter_.skipped_notice()) console_.notice(*notice);
    tally_.skipped_files = filter_.skipped_files();
    return tally_;
  }

 private:
  // Each step is called with the lock, and lets go of it for its work.
  using Lock = std::unique_lock<std::mutex>;

  void work() {
    Lock lock(mutex_);
    try {
      while (!stopped_ && (has_input_ || !batches_.empty())) {
        if (!take_step(lock, Whose::kOwn) && !take_step(lock, Whose::kAny)) changed_.wait(lock);
      }
    } catch (...) {
      if (!lock) lock.lock();
      if (!std::exchange(stopped_, true)) failure_ = std::current_exception();
    }
    changed_.notify_all();
  }

  bool take_step(Lock& lock, Whose whose) {
    return print_next(lock, whose) || judge_next(lock, whose) || parse_next(lock, whose) ||
           read_next(lock);
  }

  Batch* take_first(Batch::Stage stage, Whose whose) {
    for (Batch& batch : batches_) {
      if (!batch.waits(stage, whose)) continue;
      batch.stage = Batch::Stage::kInWork;
      batch.worker = std::this_thread::get_id();
      return &batch;
    }
    return nullptr;
  }

  bool read_next(Lock& lock) {
    const size_t workers = threads_.size() + 1;
    const size_t most = workers * kBatchesAheadOfWorker;
    const bool is_full =
        batches_.size() >= most || (batches_.size() >= workers && bytes_held_ > most * kBatchBytes);
    if (is_reading_ || !has_input_ || is_full) return false;
    is_reading_ = true;
    Batch& batch = batches_.emplace_back();
    lock.unlock();
    bool has_more = true;
    while (batch.bytes < kBatchBytes && batch.items.size() < kBatchItems && (has_more = refill())) {
      batch.bytes += batch.items.emplace_back(std::move(waiting_.front())).bytes;
      waiting_.pop_front();
    }

    lock.lock();
    is_reading_ = false;
    has_input_ = has_more;
    bytes_held_ += batch.bytes;
    // A small run is over before a thread would have started.
    if (!std::exchange(has_started_, true) && has_more) start_threads();
    batch.stage = Batch::Stage::kUnparsed;
    changed_.notify_all();
    return true;
  }

  bool parse_next(Lock& lock, Whose whose) {
    Batch* batch = take_first(Batch::Stage::kUnparsed, whose);
    if (!batch) return false;
    lock.unlock();
    std::vector<Item> taken = std::exchange(batch->items, {});
    batch->items.reserve(taken.size());
    for (Item& item : taken) {
      item.unparsed ? parse_into(std::move(item), batch->items)
                    : batch->items.push_back(std::move(item));
    }
    lock.lock();
    batch->stage = Batch::Stage::kParsed;
    while (with_state_ < batches_.size() && batches_[with_state_].stage == Batch::Stage::kParsed) {
      assign_states(batches_[with_state_++]);
    }
    changed_.notify_all();
    return true;
  }

  void start_threads() {
    const size_t count = affordable_threads(usable_cores());
    for (size_t i = 1; i < count; ++i) threads_.emplace_back([this] { work(); });
  }

  bool judge_next(Lock& lock, Whose whose) {
    Batch* batch = take_first(Batch::Stage::kHasStates, whose);
    if (!batch) return false;
    lock.unlock();
    for (Item& item : batch->items) {
      if (item.state) handlers_.judge(Document(item.manifest), *item.state, item.output);
      item.manifest.reset();
      item.state.reset();
    }
    lock.lock();
    batch->stage = Batch::Stage::kJudged;
    return true;
  }

  bool print_next(Lock& lock, Whose whose) {
    if (batches_.empty() || !batches_[0].waits(Batch::Stage::kJudged, whose)) return false;
    Batch& batch = batches_[0];
    batch.stage = Batch::Stage::kInWork;
    lock.unlock();
    print(batch);
    batch.items.clear();
    lock.lock();
    stopped_ = stopped_ || console_.has_failed();
    bytes_held_ -= batch.bytes;
    batches_.pop_front();
    --with_state_;
    changed_.notify_all();
    return true;
  }

  bool refill() {
    if (!waiting_.empty()) return true;
    std::optional<InputReader::Piece> piece = reader_.next();
    if (!piece) return false;
    Item item = {piece->file};
    if (auto* raw = std::get_if<RawDocument>(&piece->content)) {
      item.bytes = raw->text.size();
      item.unparsed = std::move(*raw);
    } else {
      item.output.errors.push_back(std::get<Diagnostic>(piece->content));
    }
    // A large document may be a List, whose items all workers should share.
    if (item.bytes > kBatchBytes) {
      parse_into(std::move(item), waiting_);
    } else {
      waiting_.push_back(std::move(item));
    }
    return true;
  }

  void assign_states(Batch& batch) {
    for (Item& item : batch.items) {
      if (!item.manifest) continue;
      if (filter_.accepts(*item.file, *item.manifest, item.output.errors)) {
        item.state = std::exchange(state_, state_.after(Document(item.manifest)));
      } else {
        item.warnings.clear();
      }
    }
    batch.stage = Batch::Stage::kHasStates;
  }

  void print(const Batch& batch) {
    for (const Item& item : batch.items) {
      for (const Diagnostic& warning : item.warnings) console_.warning(warning);
      for (const std::string& notice : item.output.notices) console_.notice({notice});
      for (const Diagnostic& error : item.output.errors) console_.error(error);
      handlers_.publish(item.output);
      tally_ += item.output.tally;
      tally_.errors += item.output.errors.size();
    }
    console_.progress(tally_.objects, "object");
  }

  const ObjectHandlers& handlers_;

  // The reading worker's.
  InputReader reader_;
  std::deque<Item> waiting_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> batches_;  // Not yet printed.
  size_t with_state_ = 0;      // How many of the first of them have been given their states.
  size_t bytes_held_ = 0;
  bool has_input_ = true;
  bool has_started_ = false;
  bool is_reading_ = false;
  bool stopped_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
  ManifestFilter filter_;
  State state_;

  // The printing worker's.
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

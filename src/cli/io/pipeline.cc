// A first pass finds what counts as state among the manifests. Then documents go in batches through
// parsing, judging and printing; they are filtered and printed in input order. A worker keeps to
// the batches that it read, because memory is slow to move between cores, and takes another's only
// when it would be idle.

#include "cli/io/pipeline.h"

#include <sched.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "admission/state/change.h"
#include "base/text.h"
#include "cli/io/spool.h"
#include "cli/memory_cap.h"
#include "repository/sops.h"

namespace usher::cli {
namespace {

constexpr size_t kBatchBytes = 64 * 1024;
constexpr size_t kBatchItems = 8;
constexpr size_t kBatchesAheadOfWorker = 8;

struct Item {
  const InputFile* file;
  size_t bytes = 0;  // Of its document, if it is the first item of that.
  std::optional<RawDocument> unparsed = {};
  ManifestPtr manifest = {};
  std::vector<Diagnostic> warnings = {};
  ObjectOutput output = {};
};

enum class Whose : uint8_t { kOwn, kAny };

struct Batch {
  enum class Progress : uint8_t { kInWork, kUnparsed, kParsed, kFiltered, kJudged };

  Progress progress = Progress::kInWork;
  std::thread::id worker = std::this_thread::get_id();  // The last that worked on it.
  size_t bytes = 0;
  std::vector<Item> items;

  bool waits(Progress at, Whose whose) const {
    return progress == at && (whose == Whose::kAny || worker == std::this_thread::get_id());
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

void add_job(Item& item, std::vector<Job>& jobs) {
  const bool is_encrypted = repository::is_sops_encrypted(*item.manifest);
  Result<ManifestPtr> plain =
      is_encrypted ? repository::without_ciphertext(*item.manifest) : std::move(item.manifest);
  if (!plain) return item.output.errors.push_back(plain.error());
  const bool is_streamed = item.file->path == "-" || item.file->render;
  jobs.push_back({{document_of(*std::move(plain)), is_streamed, is_encrypted}, item.output});
}

size_t usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

class Pipeline {
 public:
  using NextPiece = std::function<std::optional<InputReader::Piece>()>;

  Pipeline(NextPiece next_piece, ManifestFilter& filter, std::span<const State> states,
           Console& console, const ObjectHandlers& handlers)
      : handlers_(handlers),
        states_(states),
        next_piece_(std::move(next_piece)),
        filter_(filter),
        console_(console) {}

  report::VerdictTally run() {
    work();
    // Others are started only with the first batch, which this thread has read.
    for (std::thread& thread : threads_) thread.join();
    if (failure_) std::rethrow_exception(failure_);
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

  Batch* take_first(Batch::Progress progress, Whose whose) {
    for (Batch& batch : batches_) {
      if (!batch.waits(progress, whose)) continue;
      batch.progress = Batch::Progress::kInWork;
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
    batch.progress = Batch::Progress::kUnparsed;
    changed_.notify_all();
    return true;
  }

  bool parse_next(Lock& lock, Whose whose) {
    Batch* batch = take_first(Batch::Progress::kUnparsed, whose);
    if (!batch) return false;
    lock.unlock();
    std::vector<Item> taken = std::exchange(batch->items, {});
    batch->items.reserve(taken.size());
    for (Item& item : taken) {
      item.unparsed ? parse_into(std::move(item), batch->items)
                    : batch->items.push_back(std::move(item));
    }
    lock.lock();
    batch->progress = Batch::Progress::kParsed;
    while (filtered_ < batches_.size() &&
           batches_[filtered_].progress == Batch::Progress::kParsed) {
      filter_items(batches_[filtered_++]);
    }
    changed_.notify_all();
    return true;
  }

  void start_threads() {
    const size_t count = affordable_threads(usable_cores());
    for (size_t i = 1; i < count; ++i) threads_.emplace_back([this] { work(); });
  }

  bool judge_next(Lock& lock, Whose whose) {
    Batch* batch = take_first(Batch::Progress::kFiltered, whose);
    if (!batch) return false;
    lock.unlock();
    judge(*batch);
    lock.lock();
    batch->progress = Batch::Progress::kJudged;
    return true;
  }

  void judge(Batch& batch) const {
    std::vector<Job> jobs;
    for (Item& item : batch.items) {
      if (item.manifest) add_job(item, jobs);
      // One small document may be a List of many objects.
      if (jobs.size() < kBatchItems && &item != &batch.items.back()) continue;
      handlers_.judge(jobs, states_);
      jobs.clear();
    }
  }

  bool print_next(Lock& lock, Whose whose) {
    if (batches_.empty() || !batches_[0].waits(Batch::Progress::kJudged, whose)) return false;
    Batch& batch = batches_[0];
    batch.progress = Batch::Progress::kInWork;
    lock.unlock();
    print(batch);
    batch.items.clear();
    lock.lock();
    stopped_ = stopped_ || console_.has_failed();
    bytes_held_ -= batch.bytes;
    batches_.pop_front();
    --filtered_;
    changed_.notify_all();
    return true;
  }

  bool refill() {
    if (!waiting_.empty()) return true;
    std::optional<InputReader::Piece> piece = next_piece_();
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

  void filter_items(Batch& batch) {
    for (Item& item : batch.items) {
      if (!item.output.errors.empty()) filter_.note_fault(*item.file);
      if (!item.manifest || filter_.accepts(*item.file, *item.manifest, item.output.errors))
        continue;
      item.manifest.reset();
      item.warnings.clear();
    }
    batch.progress = Batch::Progress::kFiltered;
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
  std::span<const State> states_;

  // The reading worker's.
  NextPiece next_piece_;
  std::deque<Item> waiting_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> batches_;  // Not yet printed.
  size_t filtered_ = 0;        // How many of the first of them have been filtered.
  size_t bytes_held_ = 0;
  bool has_input_ = true;
  bool has_started_ = false;
  bool is_reading_ = false;
  bool stopped_ = false;
  std::exception_ptr failure_;
  std::vector<std::thread> threads_;
  ManifestFilter& filter_;

  // The printing worker's.
  Console& console_;
  report::VerdictTally tally_;
};

// Faults of reading and parsing are left for the second pass, which reports them in order.
Result<std::vector<State>> read_change(InputReader& reader, std::span<const State> states,
                                       Spool& spool) {
  std::deque<admission::ChangeReader> changes(states.begin(), states.end());
  while (std::optional<InputReader::Piece> piece = reader.next()) {
    const auto* raw = std::get_if<RawDocument>(&piece->content);
    if (raw && admission::ChangeReader::may_count(raw->text)) {
      if (const Result<ParsedManifests> parsed = parse_manifests(*raw, piece->file->name())) {
        for (admission::ChangeReader& change : changes) {
          for (const ManifestPtr& manifest : parsed->manifests) change.add(*manifest);
        }
      }
    }
    if (const Result<> kept = spool.push(*std::move(piece)); !kept) return kept.error();
  }
  std::vector<State> changed;
  changed.reserve(changes.size());
  for (admission::ChangeReader& change : changes) changed.push_back(std::move(change).finish());
  return changed;
}

}  // namespace

report::VerdictTally run_pipeline(const Change& change, const Inputs& inputs,
                                  std::span<const State> states, Console& console,
                                  const ObjectHandlers& handlers) {
  const std::vector<InputFile>& files = inputs.files;
  InputReader reader(files, inputs.variables);
  Spool spool(inputs.variables);
  const Result<std::vector<State>> changed = change.is_alone
                                                 ? std::vector(states.begin(), states.end())
                                                 : read_change(reader, states, spool);
  report::VerdictTally tally;
  ObjectOutput end;
  if (changed) {
    ManifestFilter filter(files, {.lists_skipped = change.lists_skipped});
    const auto next_piece = [&] { return change.is_alone ? reader.next() : spool.next(); };
    tally = Pipeline(next_piece, filter, *changed, console, handlers).run();
    if (console.has_failed()) return tally;
    for (const Diagnostic& notice : filter.skipped_notices()) console.notice(notice);
    tally.skipped_files = filter.skipped_files();
    end.errors = filter.errors_at_end(inputs.needed_paths);
  } else {
    end.errors = {changed.error()};
  }
  for (const Diagnostic& error : end.errors) console.error(error);
  handlers.publish(end);
  tally.errors += end.errors.size();
  return tally;
}

}  // namespace usher::cli

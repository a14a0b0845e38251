#include "report/stream.h"

#include "base/text.h"
#include "document/json_writer.h"
#include "report/escape.h"

namespace usher::report {

Stream::Stream(Style style, Write write) : style_(style), write_(std::move(write)) {
  if (style_.format == Format::kJson) write_("{\"results\":[\n");
  if (style_.format == Format::kJunit) write_(JunitReport::head());
  if (style_.format == Format::kSarif) write_(SarifReport::head());
}

void Stream::add(const Fragment& fragment) {
  for (const Record& record : fragment.records) add_record(record);
  if (fragment.text.empty()) return;
  if (std::exchange(has_fragments_, true) && style_.format == Format::kJson) write_(",\n");
  write_safely(fragment.text);
}

void Stream::add_error(const Diagnostic& error) {
  has_errors_ = true;
  if (style_.format == Format::kJson) json_errors_.push_back(error);
  add_record({"Undecided",
              error.file,
              error.line,
              Status::kUndecided,
              {{Level::kError, "undecided", error.message, error.file, error.line}}});
}

void Stream::finish(const Summary& summary) {
  switch (style_.format) {
    case Format::kText:
      return finish_text(summary);
    case Format::kGithub:
      for (const Remark& remark : summary.remarks)
        write_safely(printable(remark.to_string()) + "\n");
      return write_(summary.sentence + "\n");
    case Format::kJson:
      return write_safely(json_tail(summary));
    case Format::kSarif:
      return write_safely(sarif_.tail(has_errors_));
    case Format::kJunit:
      return write_(JunitReport::tail());
    case Format::kMarkdown:
      return write_safely(markdown_.finish(summary));
    case Format::kJsonl:
      return;
  }
}

void Stream::add_record(const Record& record) {
  if (style_.format == Format::kSarif) write_safely(sarif_.add(record));
  if (style_.format == Format::kJunit) write_safely(junit_.add(record));
  if (style_.format == Format::kGithub) write_safely(github_annotations(record));
  if (style_.format == Format::kMarkdown) markdown_.add(record);
}

void Stream::write_safely(std::string_view text) const {
  const bool is_plain = style_.format == Format::kJsonl && text.find('#') == std::string_view::npos;
  is_plain ? write_(text) : write_(without_runner_commands(text, style_.format));
}

void Stream::finish_text(const Summary& summary) const {
  if (has_fragments_) write_("\n");
  if (!summary.table.rows.empty()) write_safely(summary.table.to_text(style_) + "\n");
  for (const Remark& remark : summary.remarks) write_safely(printable(remark.to_string()) + "\n");
  write_(style_.paint(summary.passed ? Paint::kGreen : Paint::kRed, summary.sentence) + "\n");
}

std::string Stream::json_tail(const Summary& summary) const {
  std::string tail = "\n],\"errors\":";
  JsonWriter errors(tail);
  errors.begin_array();
  for (const Diagnostic& error : json_errors_) {
    errors.begin_object().string_if_any("file", error.file);
    if (error.line > 0) errors.key("line").integer(error.line);
    errors.key("message").string(error.message).end_object();
  }
  errors.end_array();
  tail += ",\"summary\":";
  JsonWriter counts(tail);
  counts.begin_object().key("passed").boolean(summary.passed);
  for (const auto& [name, count] : summary.counts) {
    counts.key(name).integer(static_cast<int64_t>(count));
  }
  if (summary.write_more) summary.write_more(counts);
  counts.end_object();
  return tail + summary.more_json + "}\n";
}

}  // namespace usher::report

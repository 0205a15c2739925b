#include "framework/predict/prediction.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <ostream>
#include <utility>

#include "datasets/evaluation_set.h"
#include "datasets/formats/brat.h"
#include "datasets/formats/jsonl.h"
#include "datasets/io/file_hash.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"
#include "framework/predict/inputs.h"
#include "framework/predict/output_folder.h"
#include "framework/predict/text_stream.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

// A batch is a few hundred sentences either way: enough for a labeller to group them by length.
constexpr std::size_t block_bytes = 32 << 10;
constexpr int batch_sentences = 256;
constexpr int silence_milliseconds = 100;

class FilePredictor {
 public:
  FilePredictor(const PredictionJob& job, const AnnotateBatch& annotate, std::ostream& printed,
                const std::function<void(const PredictionTotals&)>& progress)
      : job_(job), annotate_(annotate), printed_(printed), progress_(progress) {
    if (job.out) folder_.emplace(*job.out);
  }

  PredictionTotals run() {
    const std::vector<InputFile> inputs = list_inputs(job_);
    for (const InputFile& input : inputs) {
      if (folder_) check_outputs(input);
      if (fs::is_regular_file(input.path)) all_bytes_ += fs::file_size(input.path);
    }
    Documents none;
    annotate_(none);  // loads the models, whose faults are not those of a file
    Problems problems;
    for (const InputFile& input : inputs) problems.attempt([&] { predict(input); });
    std::ranges::move(problems.messages, std::back_inserter(totals_.failures));
    return totals_;
  }

 private:
  bool writes_brat() const { return folder_ && !job_.jsonl && job_.format == nullptr; }
  fs::path copy_path(const InputFile& input) const { return folder_->path() / input.name; }
  fs::path result_path(const InputFile& input) const {
    if (job_.format != nullptr) return copy_path(input).replace_extension(job_.format->extension);
    return copy_path(input).replace_extension(job_.jsonl ? ".jsonl" : ".ann");
  }

  void check_outputs(const InputFile& input) const {
    folder_->require_replaceable(result_path(input));
    if (!writes_brat() || !fs::exists(copy_path(input))) return;
    if (fs::is_regular_file(input.path) && has_hash(copy_path(input), file_sha256(input.path))) return;
    folder_->require_replaceable(copy_path(input));
  }

  void predict(const InputFile& input) {
    if (folder_) result_.emplace(result_path(input));
    if (writes_brat()) copy_.emplace(copy_path(input));
    held_.clear();
    standoff_ = StandoffWriter(input.format != nullptr && !input.format->holds_records);
    input.format != nullptr ? predict_whole(input) : predict_streaming(input);
    if (job_.format != nullptr) emit(job_.format->write(std::exchange(held_, {}), totals_.notices));
    if (writes_brat()) {
      folder_->commit({&*copy_, &*result_});
      folder_->write_annotation_conf();
    } else if (folder_) {
      folder_->commit({&*result_});
    }
    ++totals_.files;
  }

  void predict_streaming(const InputFile& input) {
    const bool piped = input.path == "-";
    const std::string name = piped ? "standard input" : input.path.string();
    const OpenFile opened(piped ? nullptr : std::fopen(input.path.c_str(), "rbe"));
    std::FILE* file = piped ? stdin : opened.get();
    const auto read = [&] {
      // Unlike fread, this returns what a pipe holds, so that each line is answered as it comes.
      std::string block(block_bytes, 0);
      const ssize_t size = file ? TEMP_FAILURE_RETRY(::read(fileno(file), block.data(), block.size())) : -1;
      if (size < 0) throw InputError(std::format("cannot read {}: {}", name, std::strerror(errno)));
      block.resize(size);
      if (copy_) copy_->append(block);
      done_bytes_ += block.size();
      return block;
    };
    const auto take = [&](Document part, TextPosition before) {
      part.name = fs::path(input.name).replace_extension();
      part.file = input.path;
      Documents batch{std::move(part)};
      annotate(batch);
      write(batch[0], before);
    };
    // Whoever pipes a line and then falls silent may be waiting for its answer. A file never falls silent.
    const auto is_awaited = [&] {
      pollfd next{.fd = fileno(file), .events = POLLIN};
      return job_.sentence_rules.split == SentenceSplit::lines && poll(&next, 1, silence_milliseconds) == 0;
    };
    stream_sentences(read, name, job_.sentence_rules, take, is_awaited);
  }

  void predict_whole(const InputFile& input) {
    Problems problems;
    ReadOptions reading = job_.reading;
    reading.text_only = !job_.given_entities;
    Documents documents = read_file_as(*input.format, input.path, input.name, problems, reading).documents;
    std::ranges::copy(problems.skipped, std::back_inserter(totals_.notices.skipped));
    // The copy of a text is exact. That of a file of sentences has a line for each.
    if (copy_ && !input.format->holds_records) copy_->append(encode_utf8(documents.at(0).text));
    const Task task = job_.given_entities ? Task::relations : Task::end_to_end;
    for (Document& document : documents)
      problems.attempt(
          [&] { document = prepared_for_model(std::move(document), job_.sentence_rules, task); });
    problems.throw_if_any();
    std::erase_if(documents, [](const Document& document) { return document.sentences.empty(); });

    const std::uintmax_t earlier = done_bytes_, bytes = all_bytes_ > 0 ? fs::file_size(input.path) : 0;
    std::int64_t copied = 0;  // code points
    for (auto next = documents.begin(); next != documents.end();) {
      Documents batch;
      for (int sentences = 0; sentences < batch_sentences && next != documents.end(); ++next)
        sentences += sentence_count(batch.emplace_back(std::move(*next)));
      annotate(batch);
      done_bytes_ = earlier + bytes * (next - documents.begin()) / documents.size();
      for (const Document& document : batch) {
        if (!copy_ || !input.format->holds_records) {
          write(document, {});
          continue;
        }
        const Document lines = with_line_per_sentence(document);
        copy_->append(encode_utf8(lines.text));
        write(lines, {std::exchange(copied, copied + std::ssize(lines.text))});
      }
    }
  }

  /// Where one sentence is refused, the others are annotated one by one.
  void annotate(Documents& batch) {
    const Documents given = batch;
    try {
      annotate_(batch);
    } catch (const DenseSentence&) {
      annotate_sentences(batch = given, [&](Documents& sentences) {
        for (Document& sentence : sentences) {
          try {
            Documents alone{sentence};
            annotate_(alone);
            sentence = std::move(alone[0]);
          } catch (const DenseSentence& error) {
            totals_.failures.emplace_back(error.what());
          }
        }
      });
    }
  }

  void write(const Document& document, TextPosition before) {
    if (writes_brat()) folder_->note_labels(document);
    if (job_.format != nullptr) held_.push_back(document);
    const std::string lines = job_.format != nullptr ? ""
                              : writes_brat()        ? standoff_.lines(document, before.offset)
                                                     : to_jsonl(document, before);
    totals_.sentences += std::ssize(document.sentences);
    totals_.entities += std::ssize(document.entities);
    totals_.relations += std::ssize(document.relations);
    emit(lines);
    if (all_bytes_ > 0) totals_.share = std::min(1.0, static_cast<double>(done_bytes_) / all_bytes_);
    if (progress_) progress_(totals_);
  }

  void emit(const std::string& text) {
    if (result_) {
      result_->append(text);
    } else if (!(printed_ << text << std::flush)) {
      throw std::runtime_error("cannot write to standard output");
    }
  }

  const PredictionJob& job_;
  const AnnotateBatch& annotate_;
  std::ostream& printed_;
  const std::function<void(const PredictionTotals&)>& progress_;
  std::optional<OutputFolder> folder_;
  std::uintmax_t all_bytes_ = 0, done_bytes_ = 0;
  PredictionTotals totals_;
  // Of the file at hand:
  std::optional<PendingFile> copy_, result_;
  StandoffWriter standoff_;
  Documents held_;  // for a format that is written whole
};

}  // namespace

Document prepared_for_model(Document document, const SentenceRules& rules, Task task) {
  cut_sentences(document, rules);
  document = with_whole_entities(as_given(std::move(document), task));
  Problems problems;
  check_limits(document, problems);
  problems.throw_if_any();
  return document;
}

PredictionTotals predict_files(const PredictionJob& job, const AnnotateBatch& annotate, std::ostream& printed,
                               const std::function<void(const PredictionTotals&)>& progress) {
  return FilePredictor(job, annotate, printed, progress).run();
}

}  // namespace kdlab

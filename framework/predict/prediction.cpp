#include "framework/predict/prediction.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <ostream>

#include "datasets/documents.h"
#include "datasets/formats/brat.h"
#include "datasets/formats/jsonl.h"
#include "datasets/io/file_hash.h"
#include "datasets/io/input_error.h"
#include "datasets/io/text.h"
#include "framework/predict/output_folder.h"
#include "framework/predict/text_stream.h"

namespace kdlab {
namespace {

namespace fs = std::filesystem;

// A batch is a few hundred sentences either way: enough for a labeller to group them by length.
constexpr std::size_t block_bytes = 32 << 10;
constexpr std::size_t given_batch_sentences = 256;

struct InputText {
  fs::path path;
  fs::path name;  // of its copy in the output folder
};

bool is_within(const fs::path& path, const fs::path& folder) {
  return *fs::weakly_canonical(path).lexically_relative(fs::weakly_canonical(folder)).begin() != "..";
}

std::vector<InputText> list_texts(const PredictionJob& job) {
  if (job.input == "-") {
    if (job.given_entities)
      throw InputError("given entities are read from NAME.ann beside NAME.txt, not from a pipe");
    return {{"-", "stdin.txt"}};
  }
  const std::vector<fs::path> files = files_under(job.input);
  if (!fs::is_directory(job.input)) {
    const std::string extension = extension_of(job.input);
    if (extension == ".ann" || extension == ".jsonl" || extension == ".conll") {
      throw InputError(
          std::format("{} is not plain text: give a .txt file, which `kdlab data convert --to brat` "
                      "writes for other formats",
                      job.input.string()));
    }
    return {{job.input, job.input.filename() += extension == ".txt" ? "" : ".txt"}};
  }
  // Earlier results in a folder within the input are no input.
  const bool holds_out = job.out && !is_within(job.input, *job.out) && is_within(*job.out, job.input);
  std::vector<InputText> texts;
  for (const fs::path& file : files) {
    if (extension_of(file) != ".txt" || (holds_out && is_within(file, *job.out))) continue;
    texts.push_back({file, file.lexically_relative(job.input)});
  }
  if (texts.empty()) throw InputError(job.input.string() + " holds no .txt files");
  return texts;
}

class FilePredictor {
 public:
  FilePredictor(const PredictionJob& job, const AnnotateBatch& annotate, std::ostream& printed,
                const std::function<void(const PredictionTotals&)>& progress)
      : job_(job), annotate_(annotate), printed_(printed), progress_(progress) {
    if (job.out) folder_.emplace(*job.out);
  }

  PredictionTotals run() {
    const std::vector<InputText> texts = list_texts(job_);
    for (const InputText& text : texts) {
      if (folder_) check_outputs(text);
      if (fs::is_regular_file(text.path)) all_bytes_ += fs::file_size(text.path);
    }
    for (const InputText& text : texts) predict(text);
    return totals_;
  }

 private:
  bool writes_brat() const { return folder_ && !job_.jsonl; }
  fs::path copy_path(const InputText& text) const { return folder_->path() / text.name; }
  fs::path result_path(const InputText& text) const {
    return copy_path(text).replace_extension(job_.jsonl ? ".jsonl" : ".ann");
  }

  void check_outputs(const InputText& text) const {
    folder_->require_replaceable(result_path(text));
    if (job_.jsonl || !fs::exists(copy_path(text))) return;
    if (fs::is_regular_file(text.path) && has_hash(copy_path(text), file_sha256(text.path))) return;
    folder_->require_replaceable(copy_path(text));
  }

  void predict(const InputText& text) {
    if (folder_) result_.emplace(result_path(text));
    if (writes_brat()) copy_.emplace(copy_path(text));
    standoff_ = StandoffWriter(job_.given_entities);
    job_.given_entities ? predict_given(text) : predict_streaming(text);
    if (writes_brat()) {
      folder_->commit({&*copy_, &*result_});
      folder_->write_annotation_conf();
    } else if (folder_) {
      folder_->commit({&*result_});
    }
    ++totals_.files;
  }

  void predict_streaming(const InputText& text) {
    const bool piped = text.path == "-";
    const std::string name = piped ? "standard input" : text.path.string();
    const OpenFile opened(piped ? nullptr : std::fopen(text.path.c_str(), "rbe"));
    std::FILE* file = piped ? stdin : opened.get();
    const auto read = [&] {
      std::string block(block_bytes, 0);
      if (file) block.resize(std::feof(file) ? 0 : std::fread(block.data(), 1, block.size(), file));
      if (!file || std::ferror(file))
        throw InputError(std::format("cannot read {}: {}", name, std::strerror(errno)));
      if (copy_) copy_->append(block);
      done_bytes_ += block.size();
      return block;
    };
    stream_sentences(read, name, job_.split, [&](std::vector<PlacedSentence> batch) { take(text, batch); });
  }

  void predict_given(const InputText& text) {
    Problems problems;
    AnnotatedText whole = load_brat(text.path, problems);
    whole.relations.clear();
    const std::string bytes = encode_utf8(whole.text);
    std::vector<int> ends = sentence_ends(whole.text, job_.split);
    auto placed =
        cut_sentences(std::move(whole), std::move(ends), Reading::strict, text.path.native(), problems);
    problems.throw_if_any();
    if (copy_) copy_->append(bytes);
    const std::uintmax_t earlier = done_bytes_;
    for (std::size_t start = 0; start < placed.size(); start += given_batch_sentences) {
      const std::size_t count = std::min(given_batch_sentences, placed.size() - start);
      done_bytes_ = earlier + bytes.size() * (start + count) / placed.size();
      take(text, std::span(placed).subspan(start, count));
    }
  }

  void take(const InputText& text, std::span<PlacedSentence> batch) {
    Sentences sentences;
    sentences.reserve(batch.size());
    for (PlacedSentence& placed : batch) sentences.push_back(std::move(placed.sentence));
    annotate_(sentences);
    std::string lines;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Sentence& sentence = batch[i].sentence = std::move(sentences.at(i));
      if (writes_brat()) folder_->note_labels(sentence);
      lines += writes_brat() ? standoff_.lines(sentence, batch[i].offset)
                             : to_json_line(batch[i], text.path.native()) + '\n';
      ++totals_.sentences;
      totals_.entities += std::ssize(sentence.entities);
      totals_.relations += std::ssize(sentence.relations);
    }
    if (result_) {
      result_->append(lines);
    } else if (!(printed_ << lines << std::flush)) {
      throw std::runtime_error("cannot write to standard output");
    }
    if (all_bytes_ > 0) totals_.share = std::min(1.0, static_cast<double>(done_bytes_) / all_bytes_);
    if (progress_) progress_(totals_);
  }

  const PredictionJob& job_;
  const AnnotateBatch& annotate_;
  std::ostream& printed_;
  const std::function<void(const PredictionTotals&)>& progress_;
  std::optional<OutputFolder> folder_;
  std::uintmax_t all_bytes_ = 0, done_bytes_ = 0;
  PredictionTotals totals_;
  // Of the text at hand:
  std::optional<PendingFile> copy_, result_;
  StandoffWriter standoff_;
};

}  // namespace

PredictionTotals predict_files(const PredictionJob& job, const AnnotateBatch& annotate, std::ostream& printed,
                               const std::function<void(const PredictionTotals&)>& progress) {
  return FilePredictor(job, annotate, printed, progress).run();
}

}  // namespace kdlab

#include "framework/predict/requests.h"

#include <format>
#include <istream>
#include <ostream>

#include "datasets/formats/document_json.h"
#include "datasets/formats/json_records.h"
#include "datasets/io/input_error.h"
#include "framework/predict/prediction.h"

namespace kdlab {
namespace {

struct Request {
  Document document;
  Task task = Task::end_to_end;
  std::string error;
};

Request read_request(const std::string& line, std::size_t index, const SentenceRules& rules) try {
  auto [document, gives_entities] = parse_document_json(line, std::format("text {}", index));
  const Task task = gives_entities ? Task::relations : Task::end_to_end;
  document.sentences.clear();
  return {prepared_for_model(std::move(document), rules, task), task};
} catch (const InputError& error) {
  return {.error = error.what()};
}

/// All at once, or if one is refused, one by one.
void annotate_requests(const std::vector<Request*>& requests,
                       const std::function<void(Documents&, Task)>& annotate) {
  if (requests.empty()) return;
  try {
    Documents documents;
    for (const Request* request : requests) documents.push_back(request->document);
    annotate(documents, requests.front()->task);
    for (std::size_t i = 0; i < requests.size(); ++i) requests[i]->document = std::move(documents[i]);
  } catch (const InputError& error) {
    if (requests.size() == 1) {
      requests.front()->error = error.what();
      return;
    }
    for (Request* request : requests) annotate_requests({request}, annotate);
  }
}

}  // namespace

void answer_requests(std::istream& in, std::ostream& out, const SentenceRules& rules,
                     const std::function<void(Documents&, Task)>& annotate) {
  while (in) {
    std::vector<Request> batch;
    for (std::string line; std::getline(in, line) && line.find_first_not_of(" \t\r") != std::string::npos;)
      batch.push_back(read_request(line, batch.size(), rules));
    for (const Task task : {Task::end_to_end, Task::relations}) {
      std::vector<Request*> alike;
      for (Request& request : batch) {
        if (request.error.empty() && request.task == task && !request.document.sentences.empty())
          alike.push_back(&request);
      }
      annotate_requests(alike, annotate);
    }
    for (const Request& request : batch)
      out << (request.error.empty() ? document_json(request.document)
                                    : json_records::json_line({{"error", request.error}}))
          << '\n';
    out.flush();
  }
}

}  // namespace kdlab

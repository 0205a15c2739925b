#include <format>
#include <iostream>

#include "datasets/formats/document_json.h"
#include "reports/views.h"
#include "tools/cli/command.h"

namespace kdlab {
namespace {

void run_draw(const po::variables_map&) {
  Documents documents;
  for (std::string line; std::getline(std::cin, line);)
    documents.push_back(parse_document_json(line, std::format("text {}", documents.size())).document);
  std::cout << annotated_page(documents);
}

const Registration draw_command({
    .name = "draw",
    .usage = "",
    .summary = "Turn what annotate writes, on standard input, into a page of arc diagrams",
    .example = "kdlab annotate quickstart < texts.jsonl | kdlab draw > texts.html",
    .declare = [](Options&) {},
    .run = run_draw,
});

}  // namespace
}  // namespace kdlab

#include <algorithm>
#include <deque>
#include <format>
#include <set>
#include <unordered_map>

#include "datasets/formats/brat_labels.h"
#include "datasets/formats/standoff.h"
#include "datasets/io/input_limits.h"
#include "datasets/io/text.h"

namespace kdlab {
namespace {

using Fields = std::vector<std::string_view>;

bool has_role(std::string_view argument) {
  const std::size_t colon = argument.find(':');
  return colon != argument.npos && colon > 0 && colon + 1 < argument.size();
}

std::string_view without_role(std::string_view argument) { return argument.substr(argument.find(':') + 1); }

/// "Theme2:T4" gives "theme".
std::string role_label(std::string_view argument) {
  std::string label;
  for (const unsigned char c : argument.substr(0, argument.find(':'))) {
    if (!std::isdigit(c)) label += static_cast<char>(std::tolower(c));
  }
  return label;
}

/// Lines may refer to later ones, so ids are resolved once all are read.
class StandoffParser {
 public:
  StandoffParser(Document& document, std::string_view file, Reading reading, Problems& problems,
                 const std::vector<Span>& skipped)
      : document_(document),
        file_(file),
        strict_(reading == Reading::strict),
        problems_(problems),
        skipped_(skipped) {}

  void read(std::string_view line, std::size_t number) {
    number_ = number;
    if (line.empty() || line[0] == '#') return;
    if (line[0] == 'T') {
      if (!read_entity(line)) malformed(line, "T1<TAB>Label START END<TAB>text");
      return;
    }
    Fields& fields = fields_;
    fields.clear();
    for (std::string_view rest = line; !rest.empty();) fields.push_back(take_field(rest));
    if (line[0] == 'R') {
      if (!read_relation(fields)) malformed(line, "R1<TAB>label Arg1:T1 Arg2:T2");
    } else if (line[0] == 'E') {
      if (!read_event(fields)) malformed(line, "E1<TAB>Label:T1 Role:T2...");
    } else if (line[0] == '*') {
      if (!read_equivalence(fields))
        malformed(line, std::format("*<TAB>label T1 T2... with at most {} members", max_equivalents));
    } else if (line[0] == 'A' || line[0] == 'M' || line[0] == 'N') {
      if (fields.size() < 3) return malformed(line, "A1<TAB>Name T1");
      mentions_.emplace_back(number_, fields[2]);
      problems_.count(line[0] == 'N' ? "Normalisations not read" : "Attributes not read");
    } else {
      malformed(line, "a line that starts with T, R, E, A, M, N, * or #");
    }
  }

  std::vector<EntityLine> finish() {
    for (const auto& [line, id] : mentions_) {
      if (strict_ && !ids_.contains(id))
        problems_.notes.push_back(
            std::format("{}:{}: warning: nothing has the id {}", file_, line, excerpt(id)));
    }
    std::set<std::tuple<int, int, std::string_view>> seen;
    for (const auto* links : {&event_links_, &links_}) {
      for (const Link& link : *links) {
        const int head = entity_index(link.head, link.line);
        const int tail = head < 0 && !strict_ ? -1 : entity_index(link.tail, link.line);
        if (head >= 0 && tail >= 0 && seen.emplace(head, tail, link.label).second) {
          document_.relations.push_back({from_brat_label(link.label), head, tail});
        } else if (head >= 0 && tail >= 0) {
          problems_.count("Repeated relations, read once");
        }
      }
    }
    return std::move(lines_);
  }

 private:
  struct Link {
    std::size_t line;
    std::string_view label, head, tail;
  };
  struct Definition {
    std::size_t line;
    int entity = -1;           // of a T line
    std::string_view trigger;  // of an E line
  };

  bool read_entity(std::string_view line) {
    const std::string_view id = take_field(line);
    while (line.starts_with(' ')) line.remove_prefix(1);
    if (!line.starts_with('\t')) return false;
    line.remove_prefix(1);
    const std::string_view middle = line.substr(0, line.find('\t'));
    std::string_view rest = middle;
    const std::string_view label = take_field(rest);
    std::vector<Span> spans;
    while (!rest.empty()) {
      std::string_view fragment = rest.substr(0, rest.find(';'));
      rest.remove_prefix(std::min(fragment.size() + 1, rest.size()));
      const int start = whole_number(take_field(fragment));
      if (start >= 0 && spans.empty() && is_skipped(start)) return true;
      const int end = whole_number(take_field(fragment));
      if (start < 0 || end < 0 || !take_field(fragment).empty()) return false;
      spans.push_back({start, end});
    }
    if (spans.empty()) return false;
    define(id, {number_, static_cast<int>(document_.entities.size())});
    document_.entities.push_back({from_brat_label(label), std::move(spans), std::string(id)});
    lines_.push_back({number_, std::string(line.substr(std::min(middle.size() + 1, line.size())))});
    return true;
  }

  bool is_skipped(int offset) const {
    const auto span = std::ranges::upper_bound(skipped_, offset, {}, &Span::end);
    return span != skipped_.end() && span->start <= offset;
  }

  bool read_relation(const Fields& fields) {
    if (fields.size() != 4 || !has_role(fields[2]) || !has_role(fields[3])) return false;
    if (strict_) define(fields[0], {number_});
    // The challenge goes by position alone; brat goes by the roles.
    const bool swapped = strict_ && fields[2].starts_with("Arg2:") && fields[3].starts_with("Arg1:");
    links_.push_back(
        {number_, fields[1], without_role(fields[swapped ? 3 : 2]), without_role(fields[swapped ? 2 : 3])});
    return true;
  }

  /// For brat all the members are related, without direction. The challenge relates the first to the others.
  bool read_equivalence(const Fields& fields) {
    if (fields.size() < 3 || (strict_ && fields.size() > 2 + max_equivalents)) return false;
    if (strict_ && fields[1] != same_as) document_.symmetric.insert(from_brat_label(fields[1]));
    for (std::size_t head = 2; head < (strict_ ? fields.size() : 3); ++head) {
      for (std::size_t tail = head + 1; tail < fields.size(); ++tail)
        links_.push_back({number_, fields[1], fields[head], fields[tail]});
    }
    return true;
  }

  bool read_event(const Fields& fields) {
    if (fields.size() < 2 || !std::all_of(fields.begin() + 1, fields.end(), has_role)) return false;
    const std::string_view trigger = without_role(fields[1]);
    define(fields[0], {.line = number_, .trigger = trigger});
    problems_.count("Events flattened into relations from their triggers");
    if (fields.size() == 2) mentions_.emplace_back(number_, trigger);
    for (std::size_t i = 2; i < fields.size(); ++i) {
      const std::string& label = *roles_.insert(role_label(fields[i])).first;
      if (label.empty()) return false;
      event_links_.push_back({number_, label, trigger, without_role(fields[i])});
    }
    return true;
  }

  void define(std::string_view id, const Definition& definition) {
    const auto [known, is_new] = ids_.try_emplace(id, definition);
    if (!is_new && strict_) {
      problems_.add(
          file_, number_,
          std::format("expected a new id, found {}, which line {} has too", id, known->second.line));
    }
    known->second = definition;
  }

  int entity_index(std::string_view id, std::size_t line) {
    auto found = ids_.find(id);
    if (found != ids_.end() && !found->second.trigger.empty()) found = ids_.find(found->second.trigger);
    const int index = found == ids_.end() ? -1 : found->second.entity;
    if (index < 0 && strict_) dangling(line, id);
    return index;
  }

  void dangling(std::size_t line, std::string_view id) {
    problems_.add(file_, line,
                  std::format("expected the id of an entity in this file, found {}", excerpt(id)));
  }

  void malformed(std::string_view line, std::string_view form) {
    problems_.add(file_, number_, std::format("expected {}, found {}", form, excerpt(line)));
  }

  Document& document_;
  std::string_view file_;
  bool strict_;
  Problems& problems_;
  const std::vector<Span>& skipped_;
  std::size_t number_ = 0;
  Fields fields_;                // of the line at hand
  std::set<std::string> roles_;  // the labels of event_links_
  std::vector<EntityLine> lines_;
  std::unordered_map<std::string_view, Definition> ids_;
  std::deque<Link> event_links_, links_;
  std::vector<std::pair<std::size_t, std::string_view>> mentions_;  // ids in lines that kdlab does not use
};

}  // namespace

std::vector<EntityLine> parse_standoff(Document& document, std::string_view annotations,
                                       std::string_view file, Reading reading, Problems& problems,
                                       const std::vector<Span>& skipped) {
  StandoffParser parser(document, file, reading, problems, skipped);
  // Where LF ends the lines, a CR within one was copied from the text into a text column.
  std::string spaced;
  if (reading == Reading::strict && annotations.find('\n') != annotations.npos &&
      annotations.find('\r') != annotations.npos) {
    spaced = annotations;
    std::ranges::replace(spaced, '\r', ' ');
    annotations = spaced;
  }
  std::size_t number = 0;
  while (!annotations.empty()) parser.read(take_line(annotations), ++number);
  return parser.finish();
}

}  // namespace kdlab

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>

#include "datasets/corpus.h"
#include "tests/support/documents.h"
#include "tests/support/refusal.h"
#include "tests/support/support.h"

namespace kdlab::test {
namespace {

using Catch::Matchers::ContainsSubstring;

std::filesystem::path input_named(const std::string& name) {
  return source_path("tests/fixtures/inputs") / name;
}

/// Such as "ORG[Quillon Lines] serves(Quillon Lines, Tolby) ".
std::string annotations_of(const Documents& documents) {
  std::string all;
  for (const Document& document : documents) {
    for (const Entity& entity : document.entities)
      all += std::format("{}[{}] ", entity.label, text_of(entity, document));
    for (const Relation& r : document.relations) {
      all += std::format("{}({}, {}) ", r.label, text_of(document.entities[r.head], document),
                         text_of(document.entities[r.tail], document));
    }
  }
  return all;
}

/// The file's annotations, or the message that refuses it.
std::string reading_of(const std::string& name, const std::string& content, const ReadOptions& options = {}) {
  const TempDir folder;
  std::string read;
  const std::string fault =
      refusal([&] { read = annotations_of(read_documents(folder.write(name, content), options)); });
  return fault == "accepted" ? read : fault;
}

TEST_CASE("each kind of file is read as the tool that wrote it means it") {
  const std::string two = "ORG[Quillon Lines] LOC[Tolby] ", related = two + "serves(Quillon Lines, Tolby) ";
  const std::vector<std::array<std::string, 3>> inputs{
      {"tokens-tags-jsonl", "token-tags", two},
      {"jsonl-annotations-ignored", "token-tags", two + "LOC[Kestra] "},
      {"jsonl-start-end", "doccano", "ORG[Quillon Lines] LOC[Kestra] "},
      {"doccano-label-triples", "doccano", two},
      {"doccano-relations", "doccano", related},
      {"label-studio-json", "label-studio", related},
      {"prodigy-spans", "prodigy", related},
      {"spert-json", "spert", "Org[Quillon Lines] Loc[Tolby] Serves(Quillon Lines, Tolby) "},
      {"dygie-json", "dygie", "Org[Quillon Lines] Loc[Tolby] SERVES(Quillon Lines, Tolby) "},
      {"bionlp-a1-a2", "bionlp",
       "Weather[Frost] Plant[basil] Death[kills] theme(kills, basil) cause(kills, Frost) "},
      {"pubtator", "pubtator", "Disease[Leaf rust] Chemical[Copper] Disease[blight] "},
      {"nested-tag-columns", "conll", "ORG[Velmar Rowing Club] LOC[Velmar] LOC[Tolby] "},
      {"tag-not-last-column", "conll", "LOC[Tolby Bay] "},
      {"conll-comment-lines", "conll", "LOC[Tolby] LOC[Kestra] "},
      {"space-in-token-or-label", "conll", "LOC[Tolby Bay] Job Title[harbour pilot] "},
      {"blank-token", "conll", "LOC[Tolby] "},
      {"bare-bio-tags", "conll", "Entity[Leaf rust] Entity[Blight] "},
      {"unprefixed-tags", "conll", two},
      {"bmes-tags", "conll", "LOC[青 石 港] "},
      {"language-prefix", "conll", "LOC[Tolby Harbour] ORG[Quillon] "},
      {"brat-cr-in-text-column", "brat", "LOC[Tolby Bay] "}};
  for (const auto& [name, format, expected] : inputs) {
    CAPTURE(name);
    Problems problems;
    std::vector<AnnotatedFile> files = read_folder(input_named(name), problems).files;
    CHECK(problems.messages.empty());
    REQUIRE(files.size() == 1);
    CHECK(files[0].format->name == format);
    const Documents documents = documents_of(std::move(files));
    CHECK(annotations_of(documents) == expected);
  }
  CHECK(read_documents(input_named("blank-token")).at(0).text == U"Boats reach Tolby");
  CHECK(read_documents(input_named("conll-comment-lines")).at(1).text == U"#ferry delays at Kestra");
  CHECK(read_documents(input_named("dygie-json")).at(0).sentences.size() == 2);
  CHECK(read_documents(input_named("prodigy-spans")).size() == 1);
}

TEST_CASE("split files are found under any extension, and side files block nothing") {
  for (const auto& [name, testing] :
       {std::pair{"conll-file-names", 1}, {"side-file-blocks-corpus", 1}, {"split-file-skipped", 2}}) {
    CAPTURE(name);
    const Corpus corpus = load_corpus(input_named(name));
    CHECK(corpus.training.size() == 6);
    CHECK(corpus.develop.size() == 1);
    CHECK(std::ssize(corpus.sets.back().gold) == testing);
  }
  CHECK(load_corpus(input_named("side-file-blocks-corpus")).remarks.at(1) == "Not read: labels.txt");
}

TEST_CASE("JSON that holds no records is a side file") {
  const TempDir folder;
  folder.write("a.json", R"([{"tokens":["Ada"],"entities":[{"type":"PER","start":0,"end":1}]}])");
  folder.write("a_types.json", "{\"entities\": {\"PER\": {}},\n\"relations\": {}}");
  CHECK(annotations_of(read_documents(folder.path())) == "PER[Ada] ");
}

TEST_CASE("a file in an unknown form gets one message that names the cause") {
  const char* unknown = "not in a format that kdlab reads (brat, ";
  for (const auto& [name, cause] : {std::pair{"comma-joined-tags", "several alternatives"},
                                    {"webanno-tsv", unknown},
                                    {"mention-table-tsv", unknown},
                                    {"ehealthkd-2019-layout", unknown},
                                    {"latin1-conll", "not UTF-8"}}) {
    CHECK_THAT(refusal([&] { load_corpus(input_named(name)); }),
               ContainsSubstring(cause) && !ContainsSubstring("\n") && !ContainsSubstring("empty"));
  }
}

TEST_CASE("an invalid line is refused or skipped, and a dangling one that is not used is a warning") {
  CHECK_THAT(
      refusal([] { read_documents(input_named("brat-one-bad-line")); }),
      ContainsSubstring("a.ann:3: ") && ContainsSubstring("--skip-invalid") && !ContainsSubstring("T9"));
  Problems problems;
  const Folder folder = read_folder(input_named("brat-one-bad-line"), problems, {.skip_invalid = true});
  CHECK(folder.files.at(0).documents.at(0).entities.size() == 2);
  CHECK((problems.messages.empty() && problems.skipped.size() == 1));
  CHECK_THAT(problems.notes.at(0), ContainsSubstring("a.ann:4: warning"));
}

TEST_CASE("columns are told apart, or named") {
  const std::string conll2003 = "Ada NNP B-NP B-PER\nsails VBZ B-VP O\n";
  CHECK(reading_of("a.conll", conll2003) == "PER[Ada] ");
  CHECK(reading_of("a.conll", "Ada NNP B-NP O\nsails VBZ B-VP O\n").empty());
  CHECK(reading_of("a.conll", conll2003, {.columns = {"token", "-", "tag"}}) == "NP[Ada] VP[sails] ");
  CHECK_THAT(reading_of("a.conll", conll2003, {.columns = {"word"}}), ContainsSubstring("one \"token\""));
  CHECK(reading_of("a.tsv", "1\tSo\tO\n2\tnow\tO\n\n3\tAda\tB-PER\n5\tsails\tO\n") == "PER[Ada] ");
  CHECK(reading_of("a.bio", "B-PER\tAda\nO\tsails\n") == "PER[Ada] ");
  CHECK(reading_of("a.tsv", "word\ttag\nAda\tperson-actor\nsails\tO\n") == "person-actor[Ada] ");
  CHECK(reading_of("a.tsv", "Ada\t1\nsails\t0\n", {.tag_names = {"O", "B-PER"}}) == "PER[Ada] ");
  CHECK(reading_of("a.conllu",
                   "# text = del Mar\n1-2\tdel\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\t_\t_\t_\t_\t0\t_\t_\tname=O\n"
                   "2\tMar\t_\t_\t_\t_\t1\t_\t_\tSpaceAfter=No|name=B-LOC\n") == "LOC[Mar] ");
  CHECK(reading_of("a.dat", "Ada PER\nsails O\n", {.format = "conll"}) == "PER[Ada] ");
}

TEST_CASE("columns without blank lines are cut as running text") {
  std::string lines;
  for (int i = 0; i < 100; ++i) lines += std::format("Crate O\n{} O\nreached O\nTolby B-LOC\n. O\n", i);
  const TempDir folder;
  const Corpus corpus = load_corpus(folder.write("a.bio", lines), {.sentences = SentenceSplit::running});
  CHECK(corpus.training.size() == 80);
  CHECK(corpus.training[0].tokens.size() == 5);
}

TEST_CASE("JSON is read under other key names, and refused where it cannot be placed") {
  const std::string numbered = R"({"words":["Ada","sails"],"labels":[1,0]})";
  CHECK(reading_of("a.json", numbered, {.tag_names = {"O", "B-PER"}}) == "PER[Ada] ");
  CHECK_THAT(reading_of("a.jsonl", numbered + '\n' + numbered),
             ContainsSubstring("data.tag_names") && !ContainsSubstring("\n"));
  CHECK(reading_of("a.jsonl", R"({"text":"No","label":[]})"
                              "\n"
                              R"({"data":"Ada","labels":[[0,3,"PER"]]})") == "PER[Ada] ");
  CHECK(reading_of("a.jsonl",
                   R"({"text":"Ada","annotations":[{"label":7,"start_offset":0,"end_offset":3}]})") ==
        "7[Ada] ");
  CHECK_THAT(reading_of("a.jsonl", R"({"text":"Ada","found":[{"offset":0,"length":3}]})"),
             ContainsSubstring("\"found\""));
  CHECK_THAT(reading_of("a.jsonl", R"({"text":"Ada","entities":["Ada"]})"),
             ContainsSubstring("a.jsonl:1: expected"));
  CHECK_THAT(reading_of("a.json", R"([{"text":"Ada"},)"), ContainsSubstring("expected the file to end"));
  CHECK(reading_of("a.json",
                   R"({"sentences":[["a","b"]],"ner":[[[0,0,"X"]]],"predicted_ner":[[[1,1,"Y"]]]})") ==
        "Y[b] ");
}

TEST_CASE("Label Studio's offsets may count UTF-16 units, and its predictions are no annotations") {
  const auto task = [](const char* key, int start) {
    return std::format(R"([{{"data":{{"text":"🙂 Ada sails"}},"{}":[{{"result":[{{"type":"labels","value":)"
                       R"({{"start":{},"end":{},"text":"Ada","labels":["PER"]}}}}]}}]}}])",
                       key, start, start + 3);
  };
  CHECK(reading_of("a.json", task("annotations", 2)) == "PER[Ada] ");
  CHECK(reading_of("a.json", task("annotations", 3)) == "PER[Ada] ");
  CHECK_THAT(reading_of("a.json", task("annotations", 5)), ContainsSubstring("expected \"Ada\""));
  CHECK_THAT(reading_of("a.json", task(R"(annotations":[],"predictions)", 2)),
             ContainsSubstring("holds no text"));
}

TEST_CASE("PubTator's relations are counted, and BioNLP's faults name their own file") {
  const TempDir folder;
  folder.write("a.txt", "1|t|Rust \n1|a|Copper\n1\t6\t12\tCopper\tChemical\tX2\n1\tCID\tX2\tX1\n");
  Problems problems;
  CHECK(annotations_of(documents_of(read_folder(folder.path(), problems).files)) == "Chemical[Copper] ");
  CHECK(problems.counts.at("Relations between concept ids, not read") == 1);
  folder.write("b.a1", "T1\tX 0 1\ta\n");
  folder.write("b.a2", "T2\tX 0 1\ta\nE1\tX:T2 Theme:T7\n");
  CHECK_THAT(refusal([&] { read_documents(folder.write("b.txt", "a")); }),
             ContainsSubstring("b.a2:2: expected the id"));
}

/// What SpERT and DyGIE can hold of a random document: tokens, entities without gaps, relations in a
/// sentence.
Document holdable_document(unsigned seed) {
  Document document{.name = "d" + std::to_string(seed)};
  for (const Document& sentence : random_sentences(seed, 20)) {
    const std::vector<Word> words = split_words(sentence.text);
    const int first_token = std::ssize(document.tokens), first_entity = std::ssize(document.entities);
    for (const Word& word : words) {
      if (!document.text.empty()) document.text += &word == words.data() ? U'\n' : U' ';
      const int start = std::ssize(document.text);
      document.text += slice(sentence.text, word.span);
      document.tokens.push_back({start, static_cast<int>(document.text.size())});
    }
    for (const Entity& entity : sentence.entities) {
      const std::vector<int> covered = words_of(entity, words);
      document.entities.push_back({entity.label,
                                   {{document.tokens[first_token + covered.front()].start,
                                     document.tokens[first_token + covered.back()].end}}});
    }
    for (const Relation& r : sentence.relations)
      document.relations.push_back({r.label, first_entity + r.head, first_entity + r.tail});
  }
  cut_sentences(document, {});
  return document;
}

TEST_CASE("writing and then reading changes nothing that a format can hold") {
  for (const char* name : {"jsonl", "spert", "dygie", "label-studio"}) {
    for (unsigned seed = 0; seed < 5; ++seed) {
      CAPTURE(name, seed);
      const Documents written{holdable_document(2 * seed), holdable_document(2 * seed + 1)};
      Problems losses;
      const TempDir folder;
      Documents read = read_documents(folder.write("a.json", format_named(name)->write(written, losses)));
      for (Document& document : read) cut_sentences(document, {});
      CHECK(without_ids(read) == bare(written));
      CHECK(losses.counts.empty());
    }
  }
}

TEST_CASE("what a format cannot hold is counted") {
  Document document{U"a b c\nd", {{"X", {{0, 1}, {4, 5}}}, {"Y", {{6, 7}}}}, {{"near", 0, 1}}};
  document.name = "d";
  document.symmetric = {"near"};
  cut_sentences(document, {});
  const TempDir folder;
  for (const std::string name : {"spert", "dygie", "label-studio", "jsonl"}) {
    CAPTURE(name);
    Problems losses;
    const Document read =
        read_documents(folder.write("a.json", format_named(name)->write({document}, losses))).at(0);
    const bool holds_relation = name == "label-studio" || name == "jsonl";
    CHECK(read.relations.size() == (holds_relation ? 1 : 0));
    CHECK(read.symmetric.contains("near") == holds_relation);
    CHECK(losses.counts.size() == (name == "jsonl" ? 0 : holds_relation ? 1 : 2));
  }
}

}  // namespace
}  // namespace kdlab::test

// The results as a Markdown table or as JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "measure.h"

namespace rastrum::bench {

class Report {
 public:
  // `mesa` is unset when Rastrum runs alone.
  Report(const Method& method, std::optional<std::string> mesa);

  void Add(const Recipe& recipe, const Measurement& measurement);
  void Skip(const Recipe& recipe) { skipped_.push_back(recipe.name); }
  bool empty() const { return rows_.empty(); }

  // The table comes in pieces so that each row can be shown as soon as it is measured.
  std::string MarkdownHead() const;
  std::string MarkdownLastRow() const;
  std::string MarkdownFoot() const;

  std::string Json() const;

 private:
  struct Row {
    std::string name;
    bool extra = false;
    size_t primitives = 0;
    int rounds = 0;
    double prepare_ms = 0;
    double rastrum_ms = 0;
    double one_thread_ms = 0;
    double serial_share = 0;
    double llvmpipe_ms = 0;
    double finish_ms = 0;
    double psnr_db = 0;
  };
  struct Summary {
    int workloads = 0;
    double geometric_mean = 0;
    double minimum = 0;
    std::string slowest{};
  };

  // Of the ratios of one of llvmpipe's times to Rastrum's. Unset if no row counts.
  std::optional<Summary> Summarize(double Row::*peer_ms) const;

  Method method_;
  std::optional<std::string> mesa_;
  std::vector<Row> rows_;
  std::vector<std::string> skipped_;
};

}  // namespace rastrum::bench

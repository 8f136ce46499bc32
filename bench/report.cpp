#include "report.h"

#include <fmt/core.h>

#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "harness/compare.h"
#include "rastrum/threads.h"
#include "rastrum/version.h"

namespace rastrum::bench {
namespace {

std::string CpuName() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(": ") + 2);
  }
  return "unknown CPU";
}

}  // namespace

Report::Report(const Method& method, std::optional<std::string> mesa)
    : method_(method), mesa_(std::move(mesa)) {}

void Report::Add(const Recipe& recipe, const Measurement& measurement) {
  Row row{.name = recipe.name,
          .extra = recipe.extra,
          .primitives = measurement.primitives,
          .rounds = measurement.rounds,
          .prepare_ms = measurement.prepare_ms,
          .rastrum_ms = measurement.rastrum.frame_ms,
          .one_thread_ms = measurement.one_thread.frame_ms,
          .serial_share = measurement.rastrum.serial_ms / measurement.rastrum.frame_ms};
  if (const auto& peer = measurement.llvmpipe) {
    row.llvmpipe_ms = peer->frame_ms;
    row.finish_ms = peer->finish_ms;
    row.psnr_db = Psnr(measurement.rastrum.picture, peer->picture);
  }
  rows_.push_back(std::move(row));
}

std::optional<Report::Summary> Report::Summarize(double Row::*peer_ms) const {
  if (!mesa_) return std::nullopt;
  Summary summary;
  double log_sum = 0;
  for (const Row& row : rows_) {
    if (row.extra) continue;
    const double ratio = row.*peer_ms / row.rastrum_ms;
    log_sum += std::log(ratio);
    if (summary.workloads++ == 0 || ratio < summary.minimum) {
      summary.minimum = ratio;
      summary.slowest = row.name;
    }
  }
  if (summary.workloads == 0) return std::nullopt;
  summary.geometric_mean = std::exp(log_sum / summary.workloads);
  return summary;
}

std::string Report::MarkdownHead() const {
  return fmt::format(
      "Rastrum {} ({}){}\n{}, threads: {}, {}x{}, samples: {}, seed {}\n\n"
      "| workload         | primitives | prepare ms | Rastrum ms |{}{}\n"
      "|------------------|-----------:|-----------:|-----------:|{}{}\n",
      Version(), IsaName(method_.isa), mesa_ ? " against " + *mesa_ : "", CpuName(), ThreadCount(),
      method_.scene.width, method_.scene.height, method_.samples, method_.scene.seed,
      method_.scaling ? " over 1 thread | serial % |" : "",
      mesa_ ? " llvmpipe ms |  ratio | to glFinish ms |  ratio | PSNR dB |" : "",
      method_.scaling ? "--------------:|---------:|" : "",
      mesa_ ? "------------:|-------:|---------------:|-------:|--------:|" : "");
}

std::string Report::MarkdownLastRow() const {
  const Row& row = rows_.back();
  std::string line = fmt::format("| {:16} | {:10} | {:10.2f} | {:10.3f} |",
                                 row.name + (row.extra ? " (extra)" : ""), row.primitives,
                                 row.prepare_ms, row.rastrum_ms);
  if (method_.scaling) {
    line += fmt::format(" {:13.2f} | {:8.2f} |", row.one_thread_ms / row.rastrum_ms,
                        100 * row.serial_share);
  }
  if (mesa_) {
    line += fmt::format(" {:11.3f} | {:6.2f} | {:14.3f} | {:6.2f} | {:>7.1f} |", row.llvmpipe_ms,
                        row.llvmpipe_ms / row.rastrum_ms, row.finish_ms,
                        row.finish_ms / row.rastrum_ms, row.psnr_db);
  }
  return line + "\n";
}

std::string Report::MarkdownFoot() const {
  std::string foot;
  for (const auto& [label, peer_ms] :
       {std::pair{"To pixels in memory", &Row::llvmpipe_ms}, {"To glFinish", &Row::finish_ms}}) {
    if (const auto summary = Summarize(peer_ms)) {
      foot += fmt::format("- {}: geometric mean {:.2f}x over {} workloads, minimum {:.2f}x ({})\n",
                          label, summary->geometric_mean, summary->workloads, summary->minimum,
                          summary->slowest);
    }
  }
  for (const std::string& name : skipped_) foot += "- Skipped: " + name + "\n";
  return foot.empty() ? foot : "\n" + foot;
}

std::string Report::Json() const {
  using Object = nlohmann::ordered_json;
  Object json{{"version", Version()},         {"cpu", CpuName()},
              {"isa", IsaName(method_.isa)},  {"threads", ThreadCount()},
              {"width", method_.scene.width}, {"height", method_.scene.height},
              {"seed", method_.scene.seed},   {"samples", method_.samples},
              {"skipped", skipped_}};
  if (mesa_) json["mesa"] = *mesa_;
  for (const Row& row : rows_) {
    Object entry{
        {"name", row.name},     {"extra", row.extra},           {"primitives", row.primitives},
        {"rounds", row.rounds}, {"prepare_ms", row.prepare_ms}, {"rastrum_ms", row.rastrum_ms}};
    if (method_.scaling) {
      entry.update({{"one_thread_ms", row.one_thread_ms}, {"serial_share", row.serial_share}});
    }
    if (mesa_) {
      entry.update({{"llvmpipe_ms", row.llvmpipe_ms},
                    {"ratio", row.llvmpipe_ms / row.rastrum_ms},
                    {"llvmpipe_finish_ms", row.finish_ms},
                    {"finish_ratio", row.finish_ms / row.rastrum_ms},
                    {"psnr_db", row.psnr_db}});
    }
    json["workloads"].push_back(std::move(entry));
  }
  for (const auto& [key, peer_ms] :
       {std::pair{"ratio", &Row::llvmpipe_ms}, {"finish_ratio", &Row::finish_ms}}) {
    if (const auto summary = Summarize(peer_ms)) {
      json[key] = {{"geometric_mean", summary->geometric_mean}, {"minimum", summary->minimum}};
    }
  }
  return json.dump(2, ' ', false, Object::error_handler_t::replace) + "\n";
}

}  // namespace rastrum::bench

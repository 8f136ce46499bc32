// Fills in report.html. Names from the model reach the page only as JSON, which its script shows as
// text; all that is written as HTML here is our own.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "formats/explain/json.h"
#include "rastrum/error.h"
#include "rastrum/explain.h"
#include "rastrum/image_io.h"
#include "rastrum/shading_mode.h"
#include "report_page.h"
#include "scene/diagram.h"
#include "scene/shown_primitives.h"

namespace rastrum {
namespace {

template <class T>
std::string Base64(const std::vector<T>& values) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (size_t first = 0; first < bytes.size(); first += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - first);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i)
      bits |= static_cast<uint32_t>(bytes[first + i]) << (16 - 8 * i);
    for (size_t i = 0; i <= count; ++i)
      text[first / 3 * 4 + i] = kDigits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

// No "</script>" can appear in it.
std::string ScriptString(std::string_view text) {
  std::string safe;
  for (const char letter : JsonString(text)) {
    safe += letter == '<' ? std::string("\\u003c") : std::string(1, letter);
  }
  return safe;
}

std::string Key(Rgba8 color, std::string_view label) {
  return fmt::format(R"(<span><i style="background:#{:02x}{:02x}{:02x}"></i>{}</span>)", color.r,
                     color.g, color.b, label);
}

std::string ScaleKeys(const std::array<const char*, kDiagramScale.size()>& labels) {
  std::string keys;
  for (size_t i = 0; i < labels.size(); ++i) keys += Key(kDiagramScale[i], labels[i]);
  return keys;
}

std::string Figures(const PreparedScene& scene, const Camera& camera,
                    const RenderOptions& options) {
  std::string html;
  const auto add = [&](const char* title, const RenderOptions& own, std::string_view text,
                       const std::string& keys = "") {
    html += fmt::format(
        R"(<figure><div class="picture"><img alt="{0}" width="{1}" height="{2}" )"
        R"(src="data:image/png;base64,{3}"></div><figcaption><h3>{0}</h3><p>{4}</p>)"
        R"(<p class="keys">{5}</p><code>--shading {6}</code></figcaption></figure>)"
        "\n",
        title, own.width, own.height, Base64(EncodeImage(Render(scene, camera, own), "png")), text,
        keys, ShadingMode::Of(own).name);
  };
  const auto mode = [&options](std::string_view name) {
    RenderOptions own = options;
    own.on_warning = nullptr;
    own.edges = Edges::kNone;
    ShadingMode::Named(name).ApplyTo(own);
    return own;
  };
  add("Vertices", mode("vertices"), "Each vertex, projected and snapped to 1/256 pixel.");
  add("Wireframe", mode("wireframe"), "Indices join the vertices into primitives.");
  add("Culled and clipped", mode("culling"),
      "Single-sided faces that look away are dropped, as are primitives that hold no sample. "
      "Those that cross the near or far plane are cut.",
      Key(kKeptColor, "kept") + Key(kCulledColor, "culled") + Key(kClippedColor, "clipped") +
          Key(kWithoutSamplesColor, "no sample"));
  add("Tile load", mode("tile-load"), "How many primitives each tile of 64 x 64 pixels gets.",
      ScaleKeys({"1", "4", "16", "64", "256", "1K", "4K", "16K+"}));
  add("Overdraw", mode("overdraw"),
      "How many primitives cover each pixel. Of the opaque ones, only the closest is shaded.",
      ScaleKeys({"1", "2", "3", "4", "5", "6", "7", "8+"}));
  add("Triangle ids", mode("triangle-ids"), "The primitive that wins each pixel's depth test.");
  add("Barycentrics", mode("barycentrics"),
      "The weights of that primitive's three corners, as red, green and blue.");
  add("Depth", mode("depth"), "From the closest pixel, in white, to the farthest.");
  add("Normals", mode("normals"),
      "Interpolated normals: red points right, green up and blue at the camera.");
  add("Mip levels", mode("mip-levels"), "Which level of the base colour map each pixel reads.",
      ScaleKeys({"0", "1", "2", "3", "4", "5", "6", "7+"}) + Key(kKeptColor, "no map"));
  add("Final picture", options, "Shaded, blended and resolved.");
  return html;
}

std::string StageTable(const FrameStatistics& statistics) {
  double total = 0;
  for (const StageStatistics& stage : statistics.stages) total += stage.seconds;
  std::string html = "<tbody>";
  for (const StageStatistics& stage : statistics.stages) {
    html += fmt::format(R"(<tr><th>{}</th><td>{}</td><td>{}</td><td>{:.3f}</td>)"
                        R"(<td class="bar"><i style="width:{:.1f}%"></i></td><td>{}</td></tr>)"
                        "\n",
                        stage.name, stage.primitives_in, stage.primitives_out, stage.seconds * 1000,
                        100 * stage.seconds / total, stage.note);
  }
  return html +
         fmt::format(
             "</tbody><caption>Timed stage by stage on one thread, the frame takes {:.2f} ms."
             " An ordinary render on {} thread{} takes {:.2f} ms.</caption>",
             total * 1000, statistics.threads, statistics.threads == 1 ? "" : "s",
             statistics.seconds * 1000);
}

// What the page needs to answer a click. It reads the arrays as 32-bit words.
std::string PixelData(const PreparedScene& prepared, const Camera& camera,
                      const RenderOptions& options, std::string_view title) {
  struct Piece {
    int32_t object, index, clipped, corner_count;
    std::array<glm::vec3, 3> corners;
  };
  struct Run {
    int32_t piece, pixels;
  };

  const ShownPrimitives shown = FindShownPrimitives(prepared, camera, options);
  std::vector<Run> runs;
  for (const int32_t piece : shown.piece_at.values()) {
    if (runs.empty() || piece != runs.back().piece) runs.push_back({piece, 0});
    ++runs.back().pixels;
  }

  const Scene& scene = prepared.scene();
  std::vector<Piece> pieces;
  std::vector<std::string> names;
  for (const RasterPrimitive& piece : shown.pieces) {
    const int32_t index = piece.instance;
    if (pieces.empty() || pieces.back().object != index) {
      const Object& object = scene.objects[index];
      names.push_back(
          fmt::format(R"("{}":[{},{},{}])", index, ScriptString(object.name),
                      object.material ? std::to_string(*object.material) : "null",
                      ScriptString(object.material ? scene.materials[*object.material].name : "")));
    }
    pieces.push_back({index, piece.index, piece.clipped, piece.corner_count, piece.corners});
  }
  return fmt::format(
      R"({{"title":{},"width":{},"height":{},"objects":{{{}}},"runs":"{}","pieces":"{}"}})",
      ScriptString(title), options.width, options.height, fmt::join(names, ","), Base64(runs),
      Base64(pieces));
}

}  // namespace

std::string FrameReport(const PreparedScene& scene, const Camera& camera,
                        const RenderOptions& options, std::string_view title) {
  if (std::max(options.width, options.height) > kMaxReportSide) {
    throw Error(fmt::format("a report's pictures have at most {} pixels a side", kMaxReportSide));
  }
  // In the order of their marks, so that no mark is looked for in what has been filled in.
  const std::array<std::pair<std::string_view, std::string>, 3> parts{
      {{"<!--stages-->", StageTable(MeasureFrame(scene, camera, options))},
       {"<!--figures-->", Figures(scene, camera, options)},
       {"<!--data-->", PixelData(scene, camera, options, title)}}};
  std::string page;
  std::string_view rest = kReportPage;
  for (const auto& [mark, text] : parts) {
    const size_t at = rest.find(mark);
    page.append(rest.substr(0, at)).append(text);
    rest.remove_prefix(at + mark.size());
  }
  return page.append(rest);
}

}  // namespace rastrum

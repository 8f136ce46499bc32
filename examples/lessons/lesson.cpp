#include "lesson.h"

#include <algorithm>
#include <cstdio>

#include "rastrum/image_io.h"

namespace {

bool any_check_failed = false;

}  // namespace

Color ToColor(Rgba8 bytes) { return Color(bytes.r, bytes.g, bytes.b, bytes.a) / 255.F; }

Rgba8 ToBytes(const Color& color) {
  const glm::vec<4, uint8_t> bytes(glm::clamp(color, 0.F, 1.F) * 255.F + 0.5F);
  return {bytes.r, bytes.g, bytes.b, bytes.a};
}

int CountDifferences(const Image& a, const Image& b, int levels) {
  int count = 0;
  for (size_t i = 0; i < a.values().size(); ++i) {
    const Rgba8 p = a.values()[i];
    const Rgba8 q = b.values()[i];
    const glm::ivec4 gap = glm::abs(glm::ivec4(p.r - q.r, p.g - q.g, p.b - q.b, p.a - q.a));
    if (std::max({gap.r, gap.g, gap.b, gap.a}) > levels) ++count;
  }
  return count;
}

Figure::Figure(const Image& image, int zoom)
    : enlarged_(image.width() * zoom, image.height() * zoom), zoom_(static_cast<float>(zoom)) {
  const auto is_middle = [zoom](int i) { return i % zoom == zoom / 2 || i % zoom == zoom / 2 - 1; };
  for (int y = 0; y < enlarged_.height(); ++y) {
    for (int x = 0; x < enlarged_.width(); ++x) {
      float shade = 1;
      if (zoom >= 8 && (x % zoom == 0 || y % zoom == 0)) shade = 0.87F;
      if (zoom >= 8 && is_middle(x) && is_middle(y)) shade = 0.6F;
      enlarged_(x, y) = ToBytes(ToColor(image(x / zoom, y / zoom)) * Color(glm::vec3(shade), 1));
    }
  }
}

Figure& Figure::Line(glm::vec2 from, glm::vec2 to, Rgba8 color) {
  Mark(rastrum::Topology::kLines, {from, to}, color, 1.5F);
  return *this;
}

Figure& Figure::Outline(const std::vector<glm::vec2>& corners, Rgba8 color) {
  Mark(rastrum::Topology::kLineLoop, corners, color, 1.5F);
  return *this;
}

Figure& Figure::Dot(glm::vec2 at, Rgba8 color) {
  Mark(rastrum::Topology::kPoints, {at}, kInk, 9);
  Mark(rastrum::Topology::kPoints, {at}, color, 7);
  return *this;
}

void Figure::Mark(rastrum::Topology topology, const std::vector<glm::vec2>& points, Rgba8 color,
                  float size) {
  rastrum::MeshData data{.topology = topology};
  for (const glm::vec2 point : points) {
    const glm::vec2 share = point * zoom_ / glm::vec2(enlarged_.width(), enlarged_.height());
    data.positions.emplace_back(2 * share.x - 1, 1 - 2 * share.y, 0);
    data.colors.push_back(ToColor(color));
  }
  marks_.push_back(
      {.mesh = rastrum::Mesh(std::move(data)),
       .state = {
           .depth_test = rastrum::DepthTest::kAlways, .point_size = size, .line_width = size}});
}

Image Figure::Render() const {
  rastrum::Framebuffer target{.color = enlarged_};
  rastrum::DrawFrame(marks_, target,
                     {.clear = {}, .encoding = rastrum::Encoding::kLinear, .samples = 8});
  return target.color;
}

void Check(bool holds, const char* claim) {
  std::printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
  any_check_failed |= !holds;
}

int Finish(const std::string& name, const std::vector<Figure>& figures) {
  constexpr int kGap = 12;
  std::vector<Image> panels;
  glm::ivec2 size(-kGap, 0);
  for (const Figure& figure : figures) {
    const Image& panel = panels.emplace_back(figure.Render());
    size = {size.x + kGap + panel.width(), std::max(size.y, panel.height())};
  }
  Image picture(size.x, size.y);
  int left = 0;
  for (const Image& panel : panels) {
    for (int y = 0; y < panel.height(); ++y) {
      std::copy_n(panel.Row(y), panel.width(), picture.Row(y) + left);
    }
    left += panel.width() + kGap;
  }
  rastrum::SaveImage(picture, name + ".png");
  std::printf("wrote %s.png\n", name.c_str());
  return any_check_failed ? 1 : 0;
}

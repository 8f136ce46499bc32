// Lesson 7: perspective-correct interpolation and textures.
#include <algorithm>

#include "lesson.h"
#include "rastrum/texture.h"
#include "rastrum/transform.h"

using glm::vec2, glm::vec3;

constexpr int kSize = 200;
constexpr rastrum::Sampler kNearest{rastrum::Filter::kNearest, rastrum::Filter::kNearest,
                                    rastrum::MipFilter::kNone};

// A floor of two triangles. The point with texture coordinates (u, v) is at (u, 0, -v).
std::vector<vec2> Floor(float half_width, float length) {
  return {{-half_width, 0}, {half_width, 0},      {half_width, length},
          {-half_width, 0}, {half_width, length}, {-half_width, length}};
}
vec3 OnFloor(vec2 uv) { return {uv.x, 0, -uv.y}; }

rastrum::View Camera() {
  return {rastrum::LookAt({0, 2.1, 1.6}, {0, 0, -1.7}), rastrum::Perspective(68, 1, 1, 200)};
}

struct Corner {
  vec2 screen;
  float w;  // the distance in front of the eye
  vec2 uv;
};

Corner Project(vec2 uv) {
  static const glm::dmat4 kWorldToClip = Camera().view_to_clip * Camera().world_to_view;
  const glm::vec4 clip = kWorldToClip * glm::dvec4(OnFloor(uv), 1);
  return {(1.F + vec2(clip.x, -clip.y) / clip.w) * (kSize / 2.F), clip.w, uv};
}

vec2 Interpolate(const Corner& a, const Corner& b, const Corner& c, vec3 weights, bool correct) {
  if (correct) {
    weights /= vec3(a.w, b.w, c.w);
    weights /= weights.x + weights.y + weights.z;
  }
  return weights.x * a.uv + weights.y * b.uv + weights.z * c.uv;
}

Rgba8 NearestTexel(const Image& texture, vec2 uv) {
  const glm::ivec2 texel = glm::floor(glm::fract(uv) * vec2(texture.width(), texture.height()));
  return texture(texel.x % texture.width(), texel.y % texture.height());
}

struct Result {
  Image image{kSize, kSize, kPaper};
  float worst_miss = 0;  // how far from a pixel's centre its uv lands when projected, in pixels
};

Result DrawFloor(const std::vector<vec2>& floor, const Image& texture, bool correct) {
  Result result;
  for (const int first : {0, 3}) {
    const Corner a = Project(floor[first]);
    const Corner b = Project(floor[first + 1]);
    const Corner c = Project(floor[first + 2]);
    for (int y = 0; y < kSize; ++y) {
      for (int x = 0; x < kSize; ++x) {
        const vec2 centre = vec2(x, y) + 0.5F;
        const vec3 weights = rastrum::GetBarycentricCoord(a.screen, b.screen, c.screen, centre);
        if (std::min({weights.x, weights.y, weights.z}) < 0) continue;
        const vec2 uv = Interpolate(a, b, c, weights, correct);
        result.image(x, y) = NearestTexel(texture, uv);
        result.worst_miss = std::max(result.worst_miss, glm::distance(Project(uv).screen, centre));
      }
    }
  }
  return result;
}

Image DrawWithPipeline(const std::vector<vec2>& floor, const rastrum::Texture& texture,
                       const rastrum::Sampler& sampler) {
  const rastrum::Shader shader(
      {.varyings = 2, .derivatives = 2},
      [](const rastrum::VertexInput& in) {
        return rastrum::VertexOutput{.varyings = {in.uv0.x, in.uv0.y}};
      },
      [&](const rastrum::FragmentInput& in) {
        const vec2 uv(in.varyings[0], in.varyings[1]);
        return texture.Sample(uv, sampler, {in.ddx[0], in.ddx[1]}, {in.ddy[0], in.ddy[1]});
      });
  rastrum::MeshData data{.uv0 = floor};
  for (const vec2 uv : floor) data.positions.push_back(OnFloor(uv));
  const std::vector<rastrum::Draw> draws{{rastrum::Mesh(data), shader, Camera()}};
  rastrum::Framebuffer target{.color = Image(kSize, kSize)};
  rastrum::DrawFrame(draws, target, {.clear = rastrum::SrgbToLinear(ToColor(kPaper))});
  return target.color;
}

int main() {
  Image checks(64, 64);
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) checks(x, y) = (x < 32) == (y < 32) ? kInk : kAmber;
  }
  const std::vector<vec2> mat = Floor(1.5, 4);
  const Result affine = DrawFloor(mat, checks, false);
  const Result correct = DrawFloor(mat, checks, true);
  Check(correct.worst_miss < 0.001F, "each corrected uv is the point of the floor at its pixel");
  Check(affine.worst_miss > 20, "an uncorrected one can be over 20 pixels away");

  // The pipeline snaps the corners, which can tip a pixel on the border of two checks.
  const rastrum::Texture texture(checks);
  Check(CountDifferences(correct.image, DrawWithPipeline(mat, texture, kNearest), 1) <= 40,
        "the pipeline agrees on 99.9% of the pixels");

  const Color mean =
      (rastrum::SrgbToLinear(ToColor(kInk)) + rastrum::SrgbToLinear(ToColor(kAmber))) / 2.F;
  Check(glm::distance(texture.Sample({0.2, 0.2}, {}, {1, 0}, {0, 1}), mean) < 0.001F,
        "a pixel as large as the texture gets its mean colour");

  std::vector figures{Figure(affine.image), Figure(correct.image)};
  for (Figure& figure : figures)
    figure.Line(Project(mat[0]).screen, Project(mat[2]).screen, kCoral);
  figures.emplace_back(DrawWithPipeline(Floor(100, 100), texture, kNearest));
  figures.emplace_back(DrawWithPipeline(Floor(100, 100), texture, {}));
  return Finish("7_textures", figures);
}

// Lesson 5: clipping (Sutherland and Hodgman, 1974).
#include "lesson.h"
#include "rastrum/transform.h"

using glm::vec2, glm::vec4;
using Polygon = std::vector<vec4>;

constexpr int kSize = 256;
constexpr float kNear = 1.5;

// Positive beyond the near plane, and negative on the eye's side of it.
float Distance(vec4 clip) { return clip.z + clip.w; }

vec4 Cut(vec4 inside, vec4 outside) {
  const float t = Distance(inside) / (Distance(inside) - Distance(outside));
  return inside + t * (outside - inside);
}

Polygon ClipToNearPlane(const Polygon& polygon) {
  Polygon kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const vec4 from = polygon[i];
    const vec4 to = polygon[(i + 1) % polygon.size()];
    if (Distance(from) >= 0) kept.push_back(from);
    if (Distance(from) >= 0 && Distance(to) < 0) kept.push_back(Cut(from, to));
    if (Distance(from) < 0 && Distance(to) >= 0) kept.push_back(Cut(to, from));
  }
  return kept;
}

vec2 FromTheEye(vec4 clip) { return (1.F + vec2(clip.x, -clip.y) / clip.w) * (kSize / 2.F); }
// A map of the scene. With a field of view of 90 degrees, x and w are to the right and ahead.
vec2 FromAbove(vec4 clip) { return vec2(128, 176) + 28.F * vec2(clip.x, -clip.w); }

// A convex polygon is a fan of triangles.
Image Fill(const Polygon& polygon, vec2 (*place)(vec4)) {
  rastrum::Canvas canvas(kSize, kSize, ToColor(kPaper));
  const auto corner = [&](size_t i) { return rastrum::Vertex{place(polygon[i]), ToColor(kAmber)}; };
  for (size_t i = 2; i < polygon.size(); ++i) {
    canvas.DrawPrimitive(corner(0), corner(i - 1), corner(i));
  }
  return canvas.Pixels();
}

int main() {
  // A triangle on the floor. The eye looks down -z, so the last corner is behind it.
  const std::vector<glm::vec3> corners{{-2, -1, -5}, {2, -1, -4}, {0.25, -1, 2}};
  const glm::dmat4 view_to_clip = rastrum::Perspective(90, 1, kNear, 100);
  Polygon whole(3);
  for (int i = 0; i < 3; ++i) whole[i] = view_to_clip * glm::dvec4(corners[i], 1);
  const Polygon clipped = ClipToNearPlane(whole);

  const std::vector<rastrum::Draw> draws{
      {.mesh = rastrum::Mesh({.positions = corners, .colors = {3, ToColor(kAmber)}}),
       .view = {.view_to_clip = view_to_clip}}};
  rastrum::Framebuffer target{.color = Image(kSize, kSize)};
  rastrum::DrawFrame(draws, target,
                     {.clear = ToColor(kPaper), .encoding = rastrum::Encoding::kLinear});
  Check(clipped.size() == 4, "cutting off one corner leaves four");
  Check(Fill(clipped, FromTheEye) == target.color, "the pipeline draws the same pixels");
  Check(CountDifferences(Fill(whole, FromTheEye), target.color) > 1000, "unclipped, it is wrong");

  Figure map(Fill(clipped, FromAbove));
  const auto at = [](float right, float ahead) { return FromAbove({right, 0, 0, ahead}); };
  map.Line(at(0, 0), at(-7, 7), kGrey).Line(at(0, 0), at(7, 7), kGrey);
  map.Line(at(-5, kNear), at(5, kNear), kGrey).Dot(at(0, 0));
  map.Outline({FromAbove(whole[0]), FromAbove(whole[1]), FromAbove(whole[2])});
  Figure wrong(Fill(whole, FromTheEye));
  Figure right(Fill(clipped, FromTheEye));
  for (Figure* view : {&wrong, &right}) view->Line({0, kSize / 2}, {kSize, kSize / 2}, kGrey);
  for (const vec4 corner : clipped) {
    map.Dot(FromAbove(corner), kPaper);
    right.Dot(FromTheEye(corner), kPaper);
  }
  for (const vec4 corner : whole) {
    const bool kept = Distance(corner) >= 0;
    map.Dot(FromAbove(corner), kept ? kSky : kCoral);
    wrong.Dot(FromTheEye(corner), kept ? kSky : kCoral);
    if (kept) right.Dot(FromTheEye(corner), kSky);
  }
  return Finish("5_clipping", {map, wrong, right});
}

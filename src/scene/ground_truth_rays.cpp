// The rasterizer has chosen each pixel's primitive. Meeting that primitive again with the pixel's
// ray gives values that owe nothing to the near and far planes, to clipping or to snapped vertices.
#include "scene/ground_truth_rays.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "rastrum/simd/shuffle.h"

RASTRUM_SIMD_BEGIN
namespace {

using Corners = std::array<Int, 3>;

// Four values from each lane's row of a table, from `column` on. Those past the table's end are 0.
template <class T>
RASTRUM_INLINE Vec4 LoadRows(const T* table, size_t rows, size_t columns, Int row,
                             size_t column = 0) {
  Lanes<int32_t> row_of;
  Store(row, row_of);
  KeepInMemory(row_of);
  const auto start = [&](int lane) {
    return static_cast<uint32_t>(row_of[lane]) * columns + column;
  };
  // Only the last three rows can be that close to the end.
  if (!Any(row >= Int(static_cast<int64_t>(rows) - 3))) {
    return LoadQuads([&](int lane) { return table + start(lane); });
  }
  std::array<std::array<T, 4>, kLanes> padded{};
  for (int lane = 0; lane < kLanes; ++lane) {
    const size_t count = std::min<size_t>(4, rows * columns - start(lane));
    for (size_t i = 0; i < count; ++i) padded[lane][i] = table[start(lane) + i];
  }
  KeepInMemory(padded);
  return LoadQuads([&](int lane) { return padded[lane].data(); });
}

template <int kColumns>
RASTRUM_INLINE Vec4 LoadVertices(const std::vector<glm::vec<kColumns, float>>& array, Int vertex) {
  return LoadRows(reinterpret_cast<const float*>(array.data()), array.size(), kColumns, vertex);
}

RASTRUM_INLINE Corners CornersOf(const Mesh& mesh, Int face) {
  const MeshData& data = mesh.data();
  if (data.topology == Topology::kTriangles) {
    if (data.indices.empty()) return {face * 3, face * 3 + 1, face * 3 + 2};
    const Vec4 indices = LoadRows(data.indices.data(), data.indices.size() / 3, 3, face);
    return {BitsOf(indices.x), BitsOf(indices.y), BitsOf(indices.z)};
  }
  Lanes<int32_t> faces;
  Store(face, faces);
  std::array<Lanes<int32_t>, 3> corners;
  for (int lane = 0; lane < kLanes; ++lane) {
    const std::array<uint32_t, 3> vertices = mesh.Primitive(faces[lane]);
    for (int i = 0; i < 3; ++i) corners[i][lane] = static_cast<int32_t>(vertices[i]);
  }
  return {corners[0], corners[1], corners[2]};
}

// The point origin + u * edge1 + v * edge2 has the weights (1 - u - v, u, v).
template <class Vector>
struct Triangle {
  Vector origin, edge1, edge2;
};

// Through (x, y, 0) along z if orthographic, and else from the eye through (x, y, 1).
template <class Number>
struct Ray {
  Number x, y;
  bool orthographic;

  // Shears space so that the ray becomes the z axis, and the rest is a problem in two dimensions.
  template <class Vector>
  RASTRUM_INLINE Triangle<Vector> Shear(const Triangle<Vector>& t) const {
    if (orthographic) return {{t.origin.x - x, t.origin.y - y, t.origin.z}, t.edge1, t.edge2};
    const auto shear = [this](const Vector& p) {
      return Vector(p.x - x * p.z, p.y - y * p.z, p.z);
    };
    return {shear(t.origin), shear(t.edge1), shear(t.edge2)};
  }
};

// (u, v, depth) of where the z axis meets the triangle's plane. Not finite if it does not.
template <class Vector>
RASTRUM_INLINE Vector MeetPlane(const Triangle<Vector>& t) {
  const auto inverse_area = 1.F / (t.edge1.x * t.edge2.y - t.edge1.y * t.edge2.x);
  const auto u = (t.edge2.x * t.origin.y - t.edge2.y * t.origin.x) * inverse_area;
  const auto v = (t.origin.x * t.edge1.y - t.origin.y * t.edge1.x) * inverse_area;
  return {u, v, t.origin.z + u * t.edge1.z + v * t.edge2.z};
}

// (u, v, depth) of the point of the triangle's outline that is closest to the z axis.
Vec3 MeetOutline(const Triangle<Vec3>& t) {
  Vec3 closest(0.F, 0.F, t.origin.z);
  Float least = std::numeric_limits<float>::infinity();
  const auto try_edge = [&](const Vec3& start, const Vec3& edge, glm::vec2 uv, glm::vec2 uv_step) {
    const Vec2 flat(edge.x, edge.y);
    const Float along = Saturate(-Dot(Vec2(start.x, start.y), flat) / Dot(flat, flat));
    const Vec3 point = start + edge * along;
    const Float distance = Square(point.x) + Square(point.y);
    closest = Select(distance < least,
                     Vec3(uv.x + uv_step.x * along, uv.y + uv_step.y * along, point.z), closest);
    least = Min(distance, least);
  };
  try_edge(t.origin, t.edge1, {0, 0}, {1, 0});
  try_edge(t.origin, t.edge2, {0, 0}, {0, 1});
  try_edge(t.origin + t.edge1, t.edge2 - t.edge1, {1, 0}, {-1, 1});
  return closest;
}

// Up to sixteen neighbouring pixels of a row.
class PixelGroup {
 public:
  RASTRUM_INLINE PixelGroup(const RayFrame& frame, GroundTruth& truth, int x, int y)
      : frame_(frame),
        truth_(truth),
        first_(static_cast<size_t>(y) * frame.intrinsics.width + x),
        count_(std::min(kLanes, frame.intrinsics.width - x)) {
    Read(truth.instance, instance_);
    Read(truth.face, face_);
    covered_ = Int(instance_) > 0;
  }

  RASTRUM_INLINE bool empty() const { return !Any(covered_); }

  RASTRUM_INLINE void Cast(const Ray<Float>& ray) {
    FetchTriangles();
    Meet(ray);
    const Vec3 direction = ray.orthographic ? Vec3(0.F, 0.F, 1.F) : Vec3(ray.x, ray.y, 1.F);
    if (!truth_.depth.empty()) {
      // 0 is kept for the background.
      const Float depth = hit_.z * frame_.to_scene_units;
      const Mask is_valid = ray.orthographic ? Abs(depth) > 0.F : depth > 0.F;
      const Float tiny = std::numeric_limits<float>::min();
      Write(Select(covered_, Select(is_valid, depth, tiny), 0.F), truth_.depth);
    }
    if (!truth_.normal.empty()) Write(frame_.normal_to_output * Normal(direction), truth_.normal);
    if (!truth_.barycentric.empty()) {
      Write(Vec3(Max(1.F - hit_.x - hit_.y, 0.F), hit_.x, hit_.y), truth_.barycentric);
    }
    if (!truth_.position.empty()) {
      const Vec3 point = ray.orthographic ? Vec3(ray.x, ray.y, hit_.z) : direction * hit_.z;
      Write(frame_.position_to_output * point + frame_.eye_in_output, truth_.position);
    }
    if (!truth_.uv.empty()) {
      WriteAttribute(2, &truth_.uv(0, 0).x, [this](size_t object) {
        const std::vector<glm::vec2>& uv = frame_.objects[object].mesh->data().uv0;
        return std::span(reinterpret_cast<const float*>(uv.data()), 2 * uv.size());
      });
    }
    for (size_t i = 0; i < frame_.attributes.size(); ++i) {
      const VertexAttribute& attribute = frame_.attributes[i];
      WriteAttribute(attribute.channels, truth_.attributes[i].data(),
                     [&](size_t object) { return attribute.of_object[object]; });
    }
  }

 private:
  RASTRUM_INLINE void Read(const Grid<int32_t>& grid, Lanes<int32_t>& lanes) const {
    const int32_t* source = grid.Row(0) + first_;
    Store(count_ == kLanes ? LoadInt(source) : Int(0), lanes);
    if (count_ < kLanes) std::copy_n(source, count_, &lanes[0]);
  }

  RASTRUM_INLINE void Write(Float value, Grid<float>& grid) const {
    Lanes<float> lanes;
    Store(value, lanes);
    if (count_ == kLanes) {
      std::memcpy(grid.Row(0) + first_, &lanes, sizeof(lanes));
    } else {
      std::copy_n(&lanes[0], count_, grid.Row(0) + first_);
    }
  }

  RASTRUM_INLINE void Write(const Vec3& value, Grid<glm::vec3>& grid) const {
    std::array<glm::vec3, kLanes> short_group;
    glm::vec3* pixels = grid.Row(0) + first_;
    StoreTriples(Select(covered_, value, Vec3(0.F)),
                 count_ == kLanes ? pixels : short_group.data());
    if (count_ < kLanes) std::copy_n(short_group.data(), count_, pixels);
  }

  // Calls visit(object, lanes) for each object that the pixels show.
  template <class Visit>
  RASTRUM_INLINE void ForEachObject(const Visit& visit) const {
    for (LaneBits left = ToBits(covered_); left != 0;) {
      const int32_t instance = instance_[std::countr_zero(left)];
      const Mask lanes = Int(instance_) == instance;
      visit(static_cast<size_t>(instance - 1), lanes);
      left &= ~ToBits(lanes);
    }
  }

  RASTRUM_INLINE void FetchTriangles() {
    triangle_ = {Vec3(0.F), Vec3(0.F), Vec3(0.F)};
    corners_ = {0, 0, 0};
    ForEachObject([this](size_t index, Mask lanes) {
      const RayObject& object = frame_.objects[index];
      const Corners corners = CornersOf(*object.mesh, Select(lanes, Int(face_), 0));
      const std::vector<glm::vec3>& positions = object.mesh->data().positions;
      const Vec3 a = LoadVertices(positions, corners[0]).xyz();
      const Vec3 b = LoadVertices(positions, corners[1]).xyz();
      const Vec3 c = LoadVertices(positions, corners[2]).xyz();
      triangle_ = {
          Select(lanes, object.linear * (a - object.anchor) + object.offset, triangle_.origin),
          Select(lanes, object.linear * (b - a), triangle_.edge1),
          Select(lanes, object.linear * (c - a), triangle_.edge2)};
      for (int i = 0; i < 3; ++i) corners_[i] = Select(lanes, corners[i], corners_[i]);
    });
  }

  RASTRUM_INLINE void Meet(const Ray<Float>& ray) {
    const Triangle<Vec3> sheared = ray.Shear(triangle_);
    hit_ = MeetPlane(sheared);
    const Float reach =
        Max(Max(Abs(sheared.origin.x), Abs(sheared.origin.y)), Abs(sheared.origin.z));
    if (const Mask far_origin = covered_ & (reach > 2.F * Abs(hit_.z)); Any(far_origin)) {
      MeetFromNearby(ray, far_origin);
    }

    // Snapping lets a triangle cover a centre that lies just outside it, and lines and points have
    // no inside. The plane's depth is then right only if the plane is not seen edge-on.
    const Mask outside = covered_ & !((hit_.x >= 0.F) & (hit_.y >= 0.F) & (hit_.x + hit_.y <= 1.F));
    if (!Any(outside)) return;
    Vec3 closest = MeetOutline(sheared);
    const Float pixel_size = (ray.orthographic ? Float(1.F) : closest.z) / frame_.intrinsics.fy;
    closest.z = Select(Abs(hit_.z - closest.z) <= 0.25F * pixel_size, hit_.z, closest.z);
    hit_ = Select(outside, closest, hit_);
  }

  // Single precision cannot start from the far corner of a floor and end right at the camera's
  // feet. So one ray is met in double precision, and its neighbours start from there.
  void MeetFromNearby(const Ray<Float>& ray, Mask chosen) {
    std::array<Lanes<float>, 2> rays;
    Store(Vec2(ray.x, ray.y), rays.data());
    for (LaneBits left = ToBits(chosen); left != 0;) {
      const int lane = std::countr_zero(left);
      const Mask lanes = chosen & (Int(instance_) == instance_[lane]) & (Int(face_) == face_[lane]);
      left &= ~ToBits(lanes);

      const RayObject& object = frame_.objects[instance_[lane] - 1];
      const std::array<uint32_t, 3> vertices = object.mesh->Primitive(face_[lane]);
      const auto corner = [&](int i) {
        return object.to_rays * glm::dvec4(object.mesh->data().positions[vertices[i]], 1);
      };
      const glm::dvec3 origin = corner(0);
      const Triangle<glm::dvec3> exact{origin, corner(1) - origin, corner(2) - origin};
      const glm::dvec3 start =
          MeetPlane(Ray<double>{rays[0][lane], rays[1][lane], ray.orthographic}.Shear(exact));
      if (!(std::abs(start.x) + std::abs(start.y) < 2)) continue;

      const glm::vec3 point = origin + start.x * exact.edge1 + start.y * exact.edge2;
      const Vec3 step =
          MeetPlane(ray.Shear(Triangle<Vec3>{point, triangle_.edge1, triangle_.edge2}));
      hit_ = Select(lanes, step + Vec3(start.x, start.y, 0.F), hit_);
    }
  }

  // load(vertex) at the hit. What is the same at all three corners comes out exactly.
  template <class Load>
  RASTRUM_INLINE Vec4 Interpolate(Mask lanes, const Load& load) const {
    const Vec4 first = load(Select(lanes, corners_[0], 0));
    return first + (load(Select(lanes, corners_[1], 0)) - first) * hit_.x +
           (load(Select(lanes, corners_[2], 0)) - first) * hit_.y;
  }

  RASTRUM_INLINE Vec3 Normal(const Vec3& direction) const {
    const auto has_length = [](const Vec3& v) { return Dot(v, v) > 1e-36F; };
    Vec3 face = Cross(triangle_.edge1, triangle_.edge2);
    face = Select(has_length(face), face, direction);
    face = Select(Dot(face, direction) > 0.F, -face, face);
    Vec3 normal = face;
    ForEachObject([&](size_t index, Mask lanes) {
      const RayObject& object = frame_.objects[index];
      const std::vector<glm::vec3>& normals = object.mesh->data().normals;
      if (normals.empty()) return;
      const Vec3 smooth = object.normal_to_rays *
                          Interpolate(lanes, [&](Int i) { return LoadVertices(normals, i); }).xyz();
      normal = Select(lanes & has_length(smooth), smooth, normal);
    });
    return Normalize(Select(Dot(normal, face) < 0.F, -normal, normal));
  }

  template <class ValuesOf>
  void WriteAttribute(int channels, float* image, const ValuesOf& values_of) const {
    for (int first_channel = 0; first_channel < channels; first_channel += 4) {
      Vec4 quads(glm::vec4(0));
      ForEachObject([&](size_t object, Mask lanes) {
        const std::span<const float> values = values_of(object);
        if (values.empty()) return;
        const size_t vertices = frame_.objects[object].mesh->data().positions.size();
        const auto load = [&](Int i) {
          return LoadRows(values.data(), vertices, channels, i, first_channel);
        };
        quads = Select(lanes, Interpolate(lanes, load), quads);
      });
      std::array<Lanes<float>, 4> planes;
      Store(quads, planes.data());
      for (int i = 0; i < std::min(4, channels - first_channel); ++i) {
        float* channel = image + first_ * channels + first_channel + i;
        for (int lane = 0; lane < count_; ++lane) channel[lane * channels] = planes[i][lane];
      }
    }
  }

  const RayFrame& frame_;
  GroundTruth& truth_;
  const size_t first_;
  const int count_;
  Lanes<int32_t> instance_;
  Lanes<int32_t> face_;
  Mask covered_;
  Corners corners_;
  Triangle<Vec3> triangle_;
  Vec3 hit_;  // u, v and depth
};

void ClearRow(const RayFrame& frame, int y, GroundTruth& truth) {
  const auto clear = [y]<class T>(Grid<T>& grid) {
    if (!grid.empty()) std::memset(static_cast<void*>(grid.Row(y)), 0, grid.width() * sizeof(T));
  };
  clear(truth.depth);
  clear(truth.normal);
  clear(truth.barycentric);
  clear(truth.uv);
  clear(truth.position);
  for (BulkVector<float>& values : truth.attributes) {
    const size_t length = values.size() / frame.intrinsics.height;
    std::fill_n(values.data() + y * length, length, 0.F);
  }
}

}  // namespace

void CastRays(const RayFrame& frame, int first_row, int end_row, GroundTruth& truth) {
  const Intrinsics& k = frame.intrinsics;
  const double step = 1 / k.fx;
  const Float lane_offsets = ToFloat(LaneIndex()) * step;
  for (int y = first_row; y < end_row; ++y) {
    ClearRow(frame, y, truth);
    const double ray_y = (y - k.cy) / k.fy;
    const double center = k.cx + k.skew * ray_y;
    for (int x = 0; x < k.width; x += kLanes) {
      PixelGroup group(frame, truth, x, y);
      if (!group.empty())
        group.Cast({(x - center) * step + lane_offsets, ray_y, frame.orthographic});
    }
  }
}

RASTRUM_SIMD_END

// The whole pipeline for one pixel, a primitive at a time.
//
// In: a frame and a pixel. Out: every primitive that covers one of its samples, with what each
// stage made of it. The stages are the real ones, but nothing is culled or skipped as hidden.
#include <algorithm>
#include <bit>
#include <glm/matrix.hpp>
#include <memory>
#include <tuple>

#include "pipeline/encode.h"
#include "pipeline/explain_clusters.h"

RASTRUM_SIMD_BEGIN
namespace {

float FirstLane(Float value) {
  Lanes<float> lanes;
  Store(value, lanes);
  return lanes[0];
}

// A vertex shader whose varyings are both sets of texture coordinates, and a weight for each corner
// of one primitive: 1 there and 0 elsewhere. Clipping and interpolating those gives barycentrics.
struct Probe {
  static constexpr int kWeights = 4;
  static constexpr ShaderLayout kLayout{.varyings = kWeights + 3, .derivatives = kWeights};

  std::array<int, 3> vertices;  // in the cluster; negative for a corner that it lacks

  static void Run(const void* probe, const VertexBatch& batch) {
    for (int group = 0; group < batch.groups; ++group) {
      const Lanes<float>* input = batch.input + ptrdiff_t{group} * batch.rows.count;
      Lanes<float>* varyings = batch.output[group].varyings.data();
      for (const int row : {batch.rows.uv0, batch.rows.uv1}) {
        Store(row < 0 ? Vec2(0.F, 0.F) : LoadVec2(input + row), varyings);
        varyings += 2;
      }
      for (const int vertex : static_cast<const Probe*>(probe)->vertices) {
        Store(Select(LaneIndex() + group * kLanes == vertex, 1.F, 0.F), varyings++);
      }
    }
  }
};

class PixelTracer {
 public:
  PixelTracer(const FramePlan& frame, glm::ivec2 pixel)
      : frame_(frame),
        pixel_{pixel.x, pixel.y, pixel.x, pixel.y},
        in_tile_(pixel % kTileSide),
        block_(in_tile_.y / kBlockSide * kBlocksAcross + in_tile_.x / kBlockSide),
        lane_(in_tile_.y % kBlockSide * kBlockSide + in_tile_.x % kBlockSide) {
    frame_.most_quads = std::max(frame_.most_quads, kProbeQuads);
    tile_.frame = &frame_;
    tile_.pixels = pixel_.Tiles().PixelsOfTiles().Within(frame_.pixels);
    tile_.primitives.resize(kLanes);
    tile_.visible_slots.resize(size_t{2} * kLanes);
    tile_.weights.resize(1);
    tile_.groups.resize(1);
    tile_.planes.resize(frame_.most_quads);
    tile_.is_direct = false;
    ClearVisibility(tile_);
  }

  std::vector<TracedFragment> Run() {
    for (DrawPlan& draw : frame_.draws) {
      // In the order of submission the plain depth test gives the same, and skips nothing.
      draw.any_order = false;
      for (const Candidate& candidate : FindCandidates(draw)) Trace(draw, candidate);
    }

    // A sample shows the last opaque fragment that passed there, and what was blended after it.
    SampleBits replaced = 0;
    for (size_t i = fragments_.size(); i-- > 0;) {
      const auto& [covered, passed, blends] = samples_[i];
      Conclude(fragments_[i].explained, covered, passed & ~replaced, blends);
      if (!blends) replaced |= passed;
    }
    return std::move(fragments_);
  }

 private:
  static constexpr int kProbeQuads = Probe::kLayout.varyings / 4 + 1;
  using SampleBits = uint32_t;

  struct Candidate {
    int instance;
    int32_t mesh_index;
    int cluster;
    int in_cluster;
  };

  struct SampleResults {
    SampleBits covered, passed;
    bool blends;
  };

  // What is left of a cluster whose box holds a sample of the pixel.
  std::span<const Primitive> PiecesOf(const DrawPlan& draw, const InstancePlan& instance,
                                      int cluster) {
    tile_.vertices.Reset();
    const PrimitiveList list =
        ProjectCluster(frame_, draw, instance, cluster, *workspace_, tile_.vertices);
    Primitive* pieces = workspace_->assembled.data();
    return {pieces, pieces + Assemble(frame_, draw, list, pixel_, *workspace_, pieces)};
  }

  std::vector<Candidate> FindCandidates(const DrawPlan& draw) {
    std::vector<Candidate> found;
    const DrawPlan unculled = WithoutCulling(draw);
    for (int64_t item = 0; item < draw.items; ++item) {
      ForEachClusterIn(pixel_, draw, item, [&](const InstancePlan& instance, int cluster) {
        int previous = -1;
        for (const Primitive& piece : PiecesOf(unculled, instance, cluster)) {
          if (piece.indices.in_cluster == previous || Cover(draw, piece) == 0) continue;
          previous = piece.indices.in_cluster;
          found.push_back(
              {instance.uniforms.index, draw.mesh->MeshIndexOf(piece), cluster, previous});
        }
      });
    }
    std::stable_sort(found.begin(), found.end(), [](const Candidate& a, const Candidate& b) {
      return std::tie(a.instance, a.mesh_index) < std::tie(b.instance, b.mesh_index);
    });
    return found;
  }

  Stamp PixelStamp() const {
    return {static_cast<uint8_t>(block_), 0, static_cast<uint16_t>(1 << lane_)};
  }

  // A list of one stamp, which holds the pixel.
  StampList& PixelList() {
    tile_.partial.whole = false;
    tile_.partial.count = 1;
    std::fill_n(tile_.partial.stamps.begin(), kLanes, PixelStamp());
    return tile_.partial;
  }

  // Sets the piece up in slot 0.
  SampleBits Cover(const DrawPlan& draw, const Primitive& piece) {
    std::fill_n(tile_.primitives.begin(), kLanes, piece);
    tile_.groups[0] = {draw.index, 1};
    SetUp(draw, 0, 1, tile_);
    SampleBits covered = 0;
    for (int sample = 0; sample < frame_.samples.count; ++sample) {
      StampList& list = PixelList();
      TestCoverage(draw, list, sample, EmptyStamps::kDrop, tile_.setup, list);
      covered |= static_cast<SampleBits>(list.count) << sample;
    }
    return covered;
  }

  // Leaves the piece at the centre set up, or else the last that covers a sample.
  SampleBits CoverWithPieces(const DrawPlan& draw, const Candidate& candidate,
                             SampleBits* passed = nullptr) {
    SampleBits all = 0;
    Primitive main{};
    const InstancePlan instance = PlanInstance(draw, candidate.instance);
    for (const Primitive& piece : PiecesOf(draw, instance, candidate.cluster)) {
      if (piece.indices.in_cluster != candidate.in_cluster) continue;
      const SampleBits covered = Cover(draw, piece);
      if (covered != 0 && !HasCentre(all)) main = piece;
      all |= covered;
      if (passed != nullptr && PassesAlphaTest(draw)) *passed |= PassDepthTest(draw, covered);
    }
    if (all != 0) Cover(draw, main);
    return all;
  }

  bool HasCentre(SampleBits samples) const { return (samples >> frame_.samples.centre & 1) != 0; }

  bool PassesAlphaTest(const DrawPlan& draw) {
    StampList& list = PixelList();
    if (draw.state.alpha_cutoff) TestAlpha(draw, list, tile_);
    return list.stamps[0].pixels != 0;
  }

  SampleBits PassDepthTest(const DrawPlan& draw, SampleBits covered) {
    SampleBits passed = 0;
    while (covered != 0) {
      const int sample = TakeLane(covered);
      StampList& list = PixelList();
      TestDepth(draw, DepthPass::kTestAndWrite, list, sample, tile_);
      if (list.stamps[0].pixels != 0) passed |= 1U << sample;
    }
    return passed;
  }

  void Trace(const DrawPlan& draw, const Candidate& candidate) {
    TracedFragment& fragment = fragments_.emplace_back();
    fragment.draw = draw.draw;
    fragment.instance = draw.first_instance + candidate.instance;
    ExplainedFragment& explained = fragment.explained;
    explained.primitive = candidate.mesh_index;

    SampleBits passed = 0;
    const bool is_culled = CoverWithPieces(draw, candidate, &passed) == 0;
    const SampleBits covered = CoverWithPieces(WithoutCulling(draw), candidate);
    samples_.push_back({covered, passed, draw.blends});
    if (!PassesAlphaTest(draw)) explained.outcome = Outcome::kAlphaDiscarded;
    if (is_culled) explained.outcome = Outcome::kBackFace;

    ReadVertices(draw, candidate, explained);
    ReadSetup(draw, explained);
    ReadColor(draw, explained);
    ReadProbe(draw, candidate, fragment);
  }

  std::array<int, 3> VertexNumbers(const DrawPlan& draw) const {
    std::array<int, 3> numbers{-1, -1, -1};
    const Indices indices = Uncut(tile_.primitives[0], draw).indices;
    for (int i = 0; i < draw.mesh->corners; ++i) {
      numbers[i] = indices.byte_offsets[i] / static_cast<int>(sizeof(ScreenVertex));
    }
    return numbers;
  }

  void ReadVertices(const DrawPlan& draw, const Candidate& candidate, ExplainedFragment& out) {
    const ClusteredMesh& mesh = *draw.mesh;
    const Primitive& piece = tile_.primitives[0];
    const glm::dmat4 object_to_view =
        draw.draw->view.world_to_view * draw.draw->instances[candidate.instance];
    const std::array<int, 3> numbers = VertexNumbers(draw);
    for (int corner = 0; corner < mesh.corners; ++corner) {
      const int group = numbers[corner] / kLanes;
      const int lane = numbers[corner] % kLanes;
      const Lanes<float>* input =
          &mesh.vertex_rows[(size_t{mesh.clusters[candidate.cluster].first_vertex_group} + group) *
                            mesh.rows.count];
      const auto& output = workspace_->shaded_vertices[group].clip_position;
      const glm::dvec4 raster(output[0][lane], output[1][lane], output[2][lane], output[3][lane]);

      ExplainedVertex& vertex = out.vertices.emplace_back();
      vertex.object = {input[0][lane], input[1][lane], input[2][lane]};
      vertex.view = object_to_view * glm::dvec4(vertex.object, 1);
      vertex.clip = glm::inverse(draw.clip_to_raster) * raster;
      vertex.ndc = vertex.clip / vertex.clip.w;
      const ScreenVertex& snapped = *Uncut(piece, draw).Corner(corner);
      vertex.screen = snapped.x == ScreenVertex::kOutside
                          ? glm::dvec3(raster / raster.w)
                          : glm::dvec3(PixelPosition(snapped), snapped.depth);
      out.raster_corners.push_back(PixelPosition(*piece.Corner(corner)));
    }
    out.clipped = WasClipped(piece, draw);
  }

  void ReadSetup(const DrawPlan& draw, ExplainedFragment& out) const {
    const Weights& weights = tile_.weights[0];
    const auto at_pixel = [at = glm::vec2(in_tile_)](const Plane<Lanes<float>>& plane) {
      return plane.origin[0] + (plane.per_x[0] * at.x + plane.per_y[0] * at.y);
    };
    const glm::vec2 weight(at_pixel(weights.second), at_pixel(weights.third));
    out.screen_barycentric = {1 - weight.x - weight.y, weight};
    out.front_facing = weights.facing[0] > 0;
    Lanes<float> depths;
    Store(DepthOf(PixelStamp(), frame_.samples.centre, tile_.setup), depths);
    out.depth = depths[lane_];
    if (draw.mesh->corners < 3) return;

    // An edge's value is the area of the triangle with the centre in place of the opposite corner.
    const Corners corners =
        LoadCorners(3, [&](int lane, int corner) { return tile_.primitives[lane].Corner(corner); });
    const double scale =
        (FirstLane(SignedArea<true>(corners)) > 0 ? 1.0 : -1.0) / (kSubpixels * kSubpixels);
    glm::dvec3 edges;
    for (int corner = 0; corner < 3; ++corner) {
      Corners part = corners;
      part.x[corner] = pixel_.x0 * kSubpixels + kSubpixels / 2;
      part.y[corner] = pixel_.y0 * kSubpixels + kSubpixels / 2;
      edges[corner] = FirstLane(SignedArea<true>(part)) * scale + 0.0;  // never -0
    }
    out.edges = edges;
  }

  const FragmentLanes& InterpolateAtPixel(const DrawPlan& draw) {
    const int32_t slot = 0;
    const Patch patch{.slot = slot, .place = PixelStamp().block, .live = PixelStamp().pixels};
    MakePlanes({&slot, 1}, tile_);
    Interpolate(draw, {&patch, 1}, tile_);
    return tile_.fragments[0];
  }

  void ReadColor(const DrawPlan& draw, ExplainedFragment& out) {
    const FragmentLanes& lanes = InterpolateAtPixel(draw);
    const ShaderLayout& layout = draw.shader.layout;
    if (!layout.varyings_are_color) {
      draw.shader.kernels.fragment(draw.shader.uniforms.get(),
                                   {&draw.uniforms, false, 1, tile_.fragments.data()});
    }
    const Lanes<float>* rows =
        layout.varyings_are_color ? lanes.varyings.data() : lanes.color.data();
    out.shaded = {rows[0][lane_], rows[1][lane_], rows[2][lane_],
                  draw.has_alpha ? rows[3][lane_] : 1};
    const bool is_made_opaque = !draw.keeps_alpha && out.outcome != Outcome::kAlphaDiscarded;
    Lanes<int32_t> bytes;
    Store(Encode(is_made_opaque ? Color(glm::vec3(out.shaded), 1) : out.shaded, frame_.encoding),
          bytes);
    out.color = std::bit_cast<Rgba8>(bytes[0]);
  }

  // Runs the primitive through the stages again, with the probe for a shader.
  void ReadProbe(DrawPlan draw, const Candidate& candidate, TracedFragment& out) {
    DrawPlan probing = WithoutCulling(draw);
    probing.shader = {std::make_shared<const Probe>(Probe{VertexNumbers(draw)}),
                      Probe::kLayout,
                      {Probe::Run, nullptr}};
    probing.quads = kProbeQuads;
    // The stages find a primitive's draw through the frame.
    DrawPlan& in_frame = frame_.draws[draw.index];
    in_frame = probing;
    CoverWithPieces(in_frame, candidate);
    const FragmentLanes& lanes = InterpolateAtPixel(in_frame);
    in_frame = std::move(draw);

    const auto pair = [this](const auto& rows, int first) {
      return glm::vec2(rows[first][lane_], rows[first + 1][lane_]);
    };
    for (int set = 0; set < 2; ++set) {
      out.uv_sets[set] = {pair(lanes.varyings, 2 * set), pair(lanes.ddx, 2 * set),
                          pair(lanes.ddy, 2 * set)};
    }
    for (int corner = 0; corner < 3; ++corner) {
      out.explained.barycentric[corner] = lanes.varyings[Probe::kWeights + corner][lane_] + 0.F;
    }
  }

  void Conclude(ExplainedFragment& out, SampleBits covered, SampleBits shown, bool blends) const {
    out.covers_center = HasCentre(covered);
    for (int sample = 0; sample < frame_.samples.color_count; ++sample) {
      if ((covered >> sample & 1) != 0) out.covered_samples.push_back(sample);
      if ((shown >> sample & 1) != 0) out.shown_samples.push_back(sample);
    }
    if (shown == 0) return;
    out.outcome = blends             ? Outcome::kBlended
                  : HasCentre(shown) ? Outcome::kVisible
                                     : Outcome::kPartlyVisible;
  }

  FramePlan frame_;
  const Box pixel_;
  const glm::ivec2 in_tile_;
  const int block_, lane_;
  const std::unique_ptr<Workspace> workspace_ = std::make_unique_for_overwrite<Workspace>();
  Tile& tile_ = workspace_->tile;
  std::vector<TracedFragment> fragments_;
  std::vector<SampleResults> samples_;  // of each fragment
};

}  // namespace

std::vector<TracedFragment> TracePixel(const FramePlan& frame, glm::ivec2 pixel) {
  return PixelTracer(frame, pixel).Run();
}

RASTRUM_SIMD_END

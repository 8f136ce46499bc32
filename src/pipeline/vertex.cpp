// Stage 2: the vertex shader, projection and snapping.
//
// In: one cluster of one instance. Out: its vertices on the screen, on a grid of 256 steps a pixel,
// with their varyings divided by w. A vertex gets the same bits in every cluster that has it.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

// Quad 0 starts with 1 / w. What is left of the last quad is never read.
RASTRUM_INLINE void StoreVaryings(const VertexLanes& shaded, int count, Float inverse_w, int quads,
                                  ScreenVertex* vertices, int quad_stride) {
  const auto value = [&](int varying) {
    return varying < count ? shaded.varyings[varying] * inverse_w : inverse_w;
  };
  for (int quad = 0; quad < quads; ++quad) {
    vertices += quad_stride;
    const int first = 4 * quad - 1;
    StoreQuads({quad == 0 ? inverse_w : value(first), value(first + 1), value(first + 2),
                value(first + 3)},
               vertices);
  }
}

}  // namespace

// Clusters are visited in no order that the hardware could foresee.
void AnnounceCluster(const ClusteredMesh& mesh, int cluster_index, Workspace& workspace) {
  const Cluster& cluster = mesh.clusters[cluster_index];
  const auto* vertices = &mesh.vertex_rows[size_t{cluster.first_vertex_group} * mesh.rows.count];
  const auto* indices = mesh.IndicesOf(cluster_index);
  workspace.upcoming_vertices = {reinterpret_cast<const std::byte*>(vertices),
                                 cluster.vertex_groups * mesh.rows.count};
  workspace.upcoming_indices = {reinterpret_cast<const std::byte*>(indices),
                                kClusterPrimitives * sizeof(Indices) / sizeof(*vertices)};
  FetchSome(workspace.upcoming_vertices, 2);
  FetchSome(workspace.upcoming_indices, 1);
}

PrimitiveList ProjectCluster(const FramePlan& frame, const DrawPlan& draw,
                             const InstancePlan& instance, int cluster_index, Workspace& workspace,
                             Arena& arena) {
  const StageScope scope(frame.meter, Stage::kVertex);
  const ClusteredMesh& mesh = *draw.mesh;
  const Cluster& cluster = mesh.clusters[cluster_index];
  const ShaderLayout layout = draw.shader.layout;
  const Lanes<float>* input =
      &mesh.vertex_rows[size_t{cluster.first_vertex_group} * mesh.rows.count];
  const Indices* indices = mesh.IndicesOf(cluster_index);

  const auto shaded = std::span(workspace.shaded_vertices).first(cluster.vertex_groups);
  if (draw.quads > 0 || layout.moves_vertices) {
    draw.shader.kernels.vertex(draw.shader.uniforms.get(),
                               {&draw.uniforms, &instance.uniforms, mesh.rows,
                                cluster.vertex_groups, input, shaded.data()});
  }

  const int count = cluster.vertex_groups * kLanes;
  VertexHeader* header = AllocateVertices(
      {count, draw.index, instance.uniforms.index, cluster_index}, draw.quads, arena);
  const Float signed_stride = FloatFromBits(instance.uniforms.mirrored ? -count : count);
  const glm::vec2 band_low(frame.guard_band.x0, frame.guard_band.y0);
  const glm::vec2 band_high(frame.guard_band.x1, frame.guard_band.y1);
  Mask all_inside = MaskFromBits(kAllLanes);
  ScreenVertex* out = header->vertices();
  for (VertexLanes& group : shaded) {
    const Vec4 raster = layout.moves_vertices
                            ? instance.to_raster * LoadVec4(group.clip_position.data())
                            : TransformPoint(instance.to_raster, LoadVec3(input));
    Store(raster, group.clip_position.data());

    // Every comparison with NaN is false, so such a vertex is outside.
    const Float inverse_w = 1.F / raster.w;
    const Vec3 screen = raster.xyz() * inverse_w;
    const Mask inside = (inverse_w > 0.F) & (raster.z >= 0.F) & (raster.z <= raster.w) &
                        (screen.x >= band_low.x) & (screen.x <= band_high.x) &
                        (screen.y >= band_low.y) & (screen.y <= band_high.y);
    all_inside &= inside;

    const Int x = Select(inside, RoundToInt(screen.x * float{kSubpixels}), ScreenVertex::kOutside);
    const Int y = RoundToInt(screen.y * float{kSubpixels});
    StoreQuads({FloatFromBits(x), FloatFromBits(y), Min(screen.z, 1.F), signed_stride}, out);
    StoreVaryings(group, layout.varyings, inverse_w, draw.quads, out, count);
    FetchSome(workspace.upcoming_vertices, 4);
    input += mesh.rows.count;
    out += kLanes;
  }

  const PrimitiveList list{header, indices, cluster.primitives};
  if (All(all_inside)) return list;
  const StageScope clipping(frame.meter, Stage::kClip);
  return Clip(list, shaded, draw, frame.guard_band, arena);
}

RASTRUM_SIMD_END

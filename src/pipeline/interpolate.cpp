// Stage 9: perspective-correct interpolation (Heckbert and Moreton, 1991).
//
// In: patches of fragments. Out: their varyings and the derivatives of those, in tile.fragments.
// A varying divided by w is linear across the screen, and so is 1 / w. Each is made a plane once
// for each visible primitive and tile; a fragment evaluates both and divides.
#include "pipeline/stages.h"

RASTRUM_SIMD_BEGIN
namespace {

using QuadPlane = Plane<std::array<float, 4>>;

// Where all lanes show one primitive, its planes are broadcast.
struct SharedPlanes {
  const QuadPlane* planes;

  RASTRUM_INLINE Plane<Vec4> operator[](int quad) const {
    const auto& [origin, per_x, per_y] = planes[quad];
    return {{origin[0], origin[1], origin[2], origin[3]},
            {per_x[0], per_x[1], per_x[2], per_x[3]},
            {per_y[0], per_y[1], per_y[2], per_y[3]}};
  }
};

// Otherwise each lane loads its own.
struct LanePlanes {
  const QuadPlane* planes;
  const Lanes<int32_t>& byte_offsets;

  RASTRUM_INLINE Vec4 Load(const std::array<float, 4>& first) const {
    const auto* base = reinterpret_cast<const std::byte*>(&first);
    return LoadQuads([&](int lane) { return base + static_cast<uint32_t>(byte_offsets[lane]); });
  }
  RASTRUM_INLINE Plane<Vec4> operator[](int quad) const {
    return {Load(planes[quad].origin), Load(planes[quad].per_x), Load(planes[quad].per_y)};
  }
};

class Interpolator {
 public:
  RASTRUM_INLINE Interpolator(const ShaderLayout& layout, Float x, Float y, FragmentLanes& out)
      : layout_(layout), x_(x), y_(y), out_(out) {}

  template <class Planes>
  RASTRUM_INLINE void Run(const Planes& planes) {
    const Plane<Vec4> first = planes[0];
    inverse_w_ = {first.origin.x, first.per_x.x, first.per_y.x};
    w_ = 1.F / At(inverse_w_);
    Store(w_, out_.signed_w);
    LastThree(0, first);
    for (int quad = 1; 4 * quad <= layout_.varyings; ++quad) {
      const Plane<Vec4> next = planes[quad];
      Varying(4 * quad - 1, {next.origin.x, next.per_x.x, next.per_y.x});
      if (4 * quad < layout_.varyings) LastThree(4 * quad, next);
    }
  }

 private:
  RASTRUM_INLINE Float At(const Plane<Float>& plane) const {
    return plane.origin + (plane.per_x * x_ + plane.per_y * y_);
  }

  RASTRUM_INLINE void LastThree(int varying, const Plane<Vec4>& quad) {
    Varying(varying, {quad.origin.y, quad.per_x.y, quad.per_y.y});
    Varying(varying + 1, {quad.origin.z, quad.per_x.z, quad.per_y.z});
    Varying(varying + 2, {quad.origin.w, quad.per_x.w, quad.per_y.w});
  }

  RASTRUM_INLINE void Varying(int index, const Plane<Float>& plane) {
    const Float value = At(plane) * w_;
    Store(value, out_.varyings[index]);
    if (index < layout_.derivatives) {
      // The quotient rule.
      Store((plane.per_x - value * inverse_w_.per_x) * w_, out_.ddx[index]);
      Store((plane.per_y - value * inverse_w_.per_y) * w_, out_.ddy[index]);
    }
  }

  const ShaderLayout& layout_;
  Float x_, y_;
  FragmentLanes& out_;
  Plane<Float> inverse_w_;
  Float w_;
};

}  // namespace

// The planes of a back face are negated. That leaves the quotients alone, and shows in w's sign.
void MakePlanes(std::span<const int32_t> slots, Tile& tile) {
  const DrawPlan* draws = tile.frame->draws.data();
  const size_t stride = tile.frame->most_quads;
  QuadPlane* all_planes = tile.planes.data();
  for (const uint32_t slot : slots) {
    const Primitive primitive = tile.primitives[slot];
    const Weights& weights = tile.weights[slot / kLanes];
    const unsigned lane = slot % kLanes;
    const Quad facing = QuadOf(weights.facing[lane]);
    const auto weigh = [&](const Lanes<float>& weight, Quad value) {
      return QuadOf(weight[lane]) * value;
    };
    const int quads = draws[primitive.draw].quads;
    const ptrdiff_t quad_stride = primitive.corners[0]->quad_stride;
    for (int quad = 0; quad < quads; ++quad) {
      const ptrdiff_t offset = (quad + 1) * quad_stride;
      const Quad first = LoadQuad(primitive.corners[0] + offset) * facing;
      const Quad to_second = LoadQuad(primitive.corners[1] + offset) * facing - first;
      const Quad to_third = LoadQuad(primitive.corners[2] + offset) * facing - first;
      const auto& [second, third, unused] = weights;
      QuadPlane& plane = all_planes[slot * stride + quad];
      StoreQuad(first + (weigh(second.origin, to_second) + weigh(third.origin, to_third)),
                plane.origin.data());
      StoreQuad(weigh(second.per_x, to_second) + weigh(third.per_x, to_third), plane.per_x.data());
      StoreQuad(weigh(second.per_y, to_second) + weigh(third.per_y, to_third), plane.per_y.data());
    }
  }
}

void Interpolate(const DrawPlan& draw, std::span<const Patch> patches, Tile& tile) {
  const ShaderLayout layout = draw.shader.layout;
  const int stride = tile.frame->most_quads;
  const QuadPlane* planes = tile.planes.data();
  const glm::vec2 first_centre = glm::vec2(tile.pixels.x0, tile.pixels.y0) + 0.5F;
  FragmentLanes* out = tile.fragments.data();
  for (const Patch patch : patches) {
    Float x;
    Float y;
    const int32_t* slots = nullptr;
    if (patch.place < kTileBlocks) {
      x = BlockX<float>(patch.place);
      y = BlockY<float>(patch.place);
      slots = tile.visibility[0][patch.place].slot.data();
    } else {
      const int first = (patch.place - kTileBlocks) * kLanes;
      const Int place = LoadInt(&tile.loose_places[first]);
      const Int block = place >> 4;
      x = ToFloat((block & (kBlocksAcross - 1)) << kBlockBits | (place & 3));
      y = ToFloat((block >> (kTileBits - kBlockBits) & (kBlocksAcross - 1)) << kBlockBits |
                  (place >> kBlockBits & 3));
      slots = &tile.loose_slots[first];
    }
    out->live = patch.live;
    if (!layout.varyings_are_color) {
      Store(x + first_centre.x, out->x);
      Store(y + first_centre.y, out->y);
    }

    Interpolator interpolator(layout, x, y, *out++);
    if (patch.slot != kNoSlot) {
      interpolator.Run(SharedPlanes{planes + static_cast<ptrdiff_t>(patch.slot) * stride});
    } else {
      // Idle lanes borrow a live lane's primitive.
      const int32_t any_live = slots[std::countr_zero(patch.live)];
      Lanes<int32_t> offsets;
      Store(Select(MaskFromBits(patch.live), LoadInt(slots), any_live) *
                (stride * int{sizeof(QuadPlane)}),
            offsets);
      KeepInMemory(offsets);
      interpolator.Run(LanePlanes{planes, offsets});
    }
  }
}

RASTRUM_SIMD_END

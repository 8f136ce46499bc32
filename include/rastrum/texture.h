#pragma once

#include <glm/vec2.hpp>
#include <memory>

#include "rastrum/color.h"
#include "rastrum/image.h"

namespace rastrum {

enum class Filter { kNearest, kLinear };
enum class MipFilter { kNone, kNearest, kLinear };
enum class Wrap { kRepeat, kClamp, kMirror };

// The default is trilinear filtering of a repeating texture.
struct Sampler {
  Filter magnify = Filter::kLinear;
  Filter minify = Filter::kLinear;
  MipFilter mip = MipFilter::kLinear;
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  // Up to this many samples, and at most 16, keep a texture sharp where it is seen at a slant.
  int anisotropy = 1;

  bool operator==(const Sampler&) const = default;
};

class MipChain;

// An image that shaders can sample. Copies are cheap and share everything.
class Texture {
 public:
  // No texture. It samples as white.
  Texture() = default;
  // Any size up to kMaxImageSide. Colours are usually kSrgb; normals and roughness are kLinear.
  explicit Texture(Image image, Encoding encoding = Encoding::kSrgb);

  explicit operator bool() const { return state_ != nullptr; }
  bool operator==(const Texture&) const = default;

  // These need a texture.
  const Image& image() const;
  Encoding encoding() const;
  // Built by the first call. Defined in src/core/mip_chain.h.
  const MipChain& mip_chain() const;

  // One sample, for scalar shaders. The derivatives of uv across the screen choose the mip level.
  Color Sample(glm::vec2 uv, const Sampler& sampler = {}, glm::vec2 duv_dx = {0, 0},
               glm::vec2 duv_dy = {0, 0}) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace rastrum

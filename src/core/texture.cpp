#include "rastrum/texture.h"

#include <mutex>

#include <utility>

#include "core/mip_chain.h"

namespace rastrum {

struct Texture::State {
  Image image;
  Encoding encoding = Encoding::kSrgb;
  std::once_flag built;
  std::unique_ptr<const MipChain> mip_chain;
};

Texture::Texture(Image image, Encoding encoding) : state_(std::make_shared<State>()) {
  CheckImageSize(image.width(), image.height());
  state_->image = std::move(image);
  state_->encoding = encoding;
}

const Image& Texture::image() const { return state_->image; }

Encoding Texture::encoding() const { return state_->encoding; }

const MipChain& Texture::mip_chain() const {
  std::call_once(state_->built,
                 [this] { state_->mip_chain = std::make_unique<MipChain>(image(), encoding()); });
  return *state_->mip_chain;
}

}  // namespace rastrum

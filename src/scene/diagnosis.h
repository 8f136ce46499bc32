#pragma once

#include <optional>
#include <span>
#include <string>

#include "rastrum/pipeline.h"
#include "rastrum/render.h"
#include "scene/prepared_state.h"

namespace rastrum {

// If the picture that `draws` gave is empty or has no light, says why in one line.
std::optional<std::string> DiagnosePicture(const PreparedScene::State& scene,
                                           const RenderOptions& options,
                                           std::span<const Draw> draws, const Image& picture);

}  // namespace rastrum

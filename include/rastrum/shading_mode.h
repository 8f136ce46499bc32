// The ways of drawing a scene, by the names that the command and Python know them by.
#pragma once

#include <span>
#include <string_view>

#include "rastrum/render.h"

namespace rastrum {

struct ShadingMode {
  const char* name;
  Shading shading = Shading::kPbr;
  Fill fill = Fill::kSolid;
  Diagram diagram = Diagram::kNone;

  // The default comes first.
  static std::span<const ShadingMode> All();
  // Throws an Error that lists the names if there is no such mode.
  static const ShadingMode& Named(std::string_view name);
  // The one that comes closest.
  static const ShadingMode& Of(const RenderOptions& options);

  void ApplyTo(RenderOptions& options) const;
};

}  // namespace rastrum

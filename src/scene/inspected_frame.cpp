#include "scene/inspected_frame.h"

#include "core/parallel.h"

namespace rastrum {

InspectedFrame::InspectedFrame(const PreparedScene& scene, const Camera& camera,
                               const RenderOptions& options)
    : settings_{.samples = options.samples, .isa = options.isa} {
  const DefaultFloatEnvironment environment;
  CheckImageSize(options.width, options.height);
  list_ = BuildDrawList(scene.state(), camera, options);
  RemoveScenery(list_);
  target_.color = Image::Uninitialized(options.width, options.height);
  target_.depth = Grid<float>::Uninitialized(options.width, options.height);
  plan_ = PlanFrame(list_.draws, target_, settings_);
}

std::vector<glm::dvec2> InspectedFrame::SampleOffsets() const {
  std::vector<glm::dvec2> offsets(plan_.samples.color_count);
  for (size_t i = 0; i < offsets.size(); ++i) {
    offsets[i] = glm::dvec2(plan_.samples.offsets[i]) / 16.0;
  }
  return offsets;
}

std::vector<TracedFragment> InspectedFrame::Trace(glm::ivec2 pixel) const {
  const DefaultFloatEnvironment environment;
  return RASTRUM_FOR_ISA(plan_.isa, TracePixel)(plan_, pixel);
}

GeometrySurvey InspectedFrame::Survey(const PrimitiveFilter& choose) const {
  return RASTRUM_FOR_ISA(plan_.isa, SurveyGeometry)(plan_, choose);
}

}  // namespace rastrum

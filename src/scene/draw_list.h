// In: a scene, a camera and options. Out: the draws of one frame, in unit space. Each group is one
// draw. Blended ones come last, and the pipeline sorts their fragments. The work grows with the
// number of objects, never with the number of vertices.
#pragma once

#include <span>
#include <vector>

#include "rastrum/pipeline.h"
#include "rastrum/render.h"
#include "scene/prepared_state.h"

namespace rastrum {

struct DrawList {
  std::vector<Draw> draws;
  // The index in Scene::objects of each instance, through all the draws.
  std::vector<size_t> objects;
  Lighting lighting;  // with its shadows and occlusion

  // Stands for the environment and the floor.
  static constexpr size_t kNoObject = -1;
};

DrawList BuildDrawList(const PreparedScene::State& scene, const Camera& camera,
                       const RenderOptions& options);

// With the lighting of an earlier list.
DrawList BuildDrawList(const PreparedScene::State& scene, const Camera& camera,
                       const RenderOptions& options, const Lighting& lighting);

// Leaves only the draws of objects.
void RemoveScenery(DrawList& list);

// The pipeline numbers instances in the order in which they were drawn. This makes them 1 + the
// index in Scene::objects.
void NumberByObject(std::span<int32_t> instances, std::span<const size_t> objects);

}  // namespace rastrum

// What the manual's C++ samples take for granted.
#pragma once

#include <rastrum/rastrum.h>

#include <cstdlib>
#include <iostream>
#include <vector>

namespace given {

using namespace rastrum;  // NOLINT(google-build-using-namespace)

inline const std::vector<glm::vec3> positions{{-1, 0, 0}, {1, 0, 0}, {0, 1, 0}};
inline const std::vector<glm::vec3> normals(3, {0, 0, 1});
inline const std::vector<uint32_t> indices{0, 1, 2};
inline const Material material;
inline const Lighting lighting;
inline const View view{LookAt({0, 0, 4}, {0, 0, 0}), Perspective(40, 1, 0.1, 100)};
inline std::vector<Draw> draws;

inline const PreparedScene scene = LoadModel("samples/globe.glb");
inline const Camera camera = FrameScene(scene, 1);
inline const RenderOptions options;
inline const glm::dmat3 k{500, 0, 0, 0, 500, 0, 320, 240, 1};
inline const glm::dmat3 r(1);
inline const glm::dvec3 t{0, 0, 4};

}  // namespace given

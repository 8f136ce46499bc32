// Cameras from the matrices of OpenCV and OpenGL. These are GLM's matrices, indexed by column
// first.
#pragma once

#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include "rastrum/scene.h"

namespace rastrum {

// A world point p appears at k * (r * p + t), with pixel centres at whole numbers, in an image of
// this size. Near and far are fitted to the scene. Throws an Error that names K, R or t.
Camera CameraFromOpenCv(const glm::dmat3& k, const glm::dmat3& r, const glm::dvec3& t, int width,
                        int height);

// From what glFrustum, glOrtho or gluPerspective and gluLookAt give, near and far included.
Camera CameraFromOpenGl(const glm::dmat4& projection, const glm::dmat4& world_to_view, int width,
                        int height);

// The calibration of any camera, for a picture of this size.
Intrinsics IntrinsicsOf(const Camera& camera, int width, int height);

// Takes world points into the camera's frame, with these axes.
glm::dmat4 WorldToCamera(const Camera& camera, CameraAxes axes);

// Throws unless all is finite, and the focal lengths and the size are positive.
void CheckIntrinsics(const Intrinsics& intrinsics);

}  // namespace rastrum

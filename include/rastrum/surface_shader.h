// The built-in shaders.
#pragma once

#include "rastrum/light.h"
#include "rastrum/material.h"
#include "rastrum/pipeline.h"
#include "rastrum/shader.h"

namespace rastrum {

enum class Shading {
  kUnlit,       // the base colour
  kFlat,        // Blinn-Phong with one normal a face
  kGouraud,     // Blinn-Phong at the vertices, interpolated
  kBlinnPhong,  // Blinn-Phong at every pixel
  kPbr,         // the metallic-roughness BRDF of glTF 2.0, appendix B, and its extensions
};

// Lights `material`, and builds the mip levels of the maps that it will sample. Triangles without
// normals get their face's normal; points and lines without normals are unlit. Back faces are lit
// as if they were turned over. The alpha mode and sidedness are the caller's to put in DrawState.
//
// With n, l and h the normal, light and half vectors, each light adds
//   intensity * color * max(n.l, 0) * f
// where Blinn-Phong has f = base_color / pi + 0.04 * (s + 8) / (8 * pi) * max(n.h, 0)^s and the
// shininess s is 2 / roughness^4 - 2, kept from 1 to 2048. Of the maps, Blinn-Phong reads the base
// colour, normal and emissive ones, and Gouraud the base colour. Both add the base colour times
// the environment's diffuse light.
Shader SurfaceShader(Shading shading, const Material& material, const Lighting& lighting = {});

// A draw that fills the frame with the environment of `lighting`, as `view` sees it; an
// orthographic view gets a perspective one. It must come first. `blur`, from 0 to 1, is the
// roughness of a metal that would show the environment so.
Draw EnvironmentBackground(const Lighting& lighting, const View& view, float blur = 0);

}  // namespace rastrum

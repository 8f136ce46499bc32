#include "harness/gl_renderer.h"

#include <GL/glcorearb.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <glm/matrix.hpp>
#include <limits>
#include <map>
#include <string>
#include <utility>

#include "harness/gl_shaders.h"
#include "rastrum/error.h"
#include "rastrum/transform.h"

namespace rastrum::bench {
namespace {

// Indexed by Wrap.
constexpr std::array<GLint, 3> kWraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
// Indexed by MipFilter, then by Filter.
constexpr std::array<std::array<GLint, 2>, 3> kFilters{
    {{GL_NEAREST, GL_LINEAR},
     {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
     {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}}};

GLint GlFilter(MipFilter mip, Filter filter) {
  return kFilters[static_cast<size_t>(mip)][static_cast<size_t>(filter)];
}

GLenum GlFormat(Encoding encoding) {
  return encoding == Encoding::kSrgb ? GL_SRGB8_ALPHA8 : GL_RGBA8;
}

void SetEnabled(GLenum capability, bool enabled) { (enabled ? glEnable : glDisable)(capability); }

bool IsBlended(const Part& part) { return part.material.alpha_mode == AlphaMode::kBlend; }

bool HasColorMap(const Part& part) {
  return part.material.base_color_map || part.material.emissive_map;
}

std::vector<Color> Decoded(const Image& image) {
  std::vector<Color> colors(image.values().size());
  std::transform(image.values().begin(), image.values().end(), colors.begin(), [](Rgba8 pixel) {
    return Color(SrgbByteToLinear(pixel.r), SrgbByteToLinear(pixel.g), SrgbByteToLinear(pixel.b),
                 static_cast<float>(pixel.a) / 255);
  });
  return colors;
}

// One face of a cube map, in OpenGL's order, as Rastrum has filtered it.
std::vector<Color> CubeFace(const Environment& environment, int face, int side, float roughness) {
  glm::dvec3 ahead(0);
  ahead[face / 2] = face % 2 == 0 ? 1 : -1;
  const glm::dvec3 up = face / 2 == 1 ? glm::dvec3(0, 0, ahead.y) : glm::dvec3(0, -1, 0);
  View view{LookAt({0, 0, 0}, ahead, up), Perspective(90, 1, 1, 2)};
  view.view_to_clip[1][1] *= -1;
  const Draw draw = EnvironmentBackground(
      {.environment = {environment}, .exposure = 1 / kBrightestRadiance}, view, roughness);
  Framebuffer target{.color = Image::Uninitialized(side, side)};
  DrawFrame({&draw, 1}, target);
  return Decoded(target.color);
}

void AttachShader(GLuint program, GLenum stage, const std::string& source) {
  const GLuint shader = glCreateShader(stage);
  const char* text = source.c_str();
  glShaderSource(shader, 1, &text, nullptr);
  glCompileShader(shader);
  GLint compiled = 0;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  std::array<char, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (compiled == 0) throw Error(fmt::format("GLSL: {}", log.data()));
}

// The matrices that gl_shaders.h names, for each instance.
struct Placements {
  std::vector<glm::mat4> object_to_clip;
  std::vector<glm::mat3x4> object_to_eye;
  std::vector<glm::mat3> normal_to_world;
};

Placements Place(const Part& part, const View& view) {
  glm::dmat4 world_to_eye(1);
  world_to_eye[3] = glm::dvec4(-EyePosition(view), 1);
  Placements placements;
  for (const glm::dmat4& instance : part.instances) {
    placements.object_to_clip.emplace_back(view.view_to_clip * view.world_to_view * instance);
    placements.object_to_eye.emplace_back(glm::mat4(glm::transpose(world_to_eye * instance)));
    placements.normal_to_world.emplace_back(glm::transpose(glm::inverse(glm::dmat3(instance))));
  }
  return placements;
}

}  // namespace

// Makes OpenGL objects, and deletes them when it goes.
class GlRenderer::Resources {
 public:
  explicit Resources(bool decode_textures) : decode_textures_(decode_textures) {}
  ~Resources() {
    glUseProgram(0);
    for (const auto& release : releases_) release();
  }
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;

  template <class Create, class Delete>
  GLuint Make(Create create, Delete release) {
    GLuint name = 0;
    create(1, &name);
    releases_.emplace_back([release, name] { release(1, &name); });
    return name;
  }

  template <class T>
  GLuint Buffer(const std::vector<T>& values) {
    const GLuint buffer = Make(glCreateBuffers, glDeleteBuffers);
    glNamedBufferData(buffer, static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data(),
                      GL_STATIC_DRAW);
    return buffer;
  }

  // Feeds a vector or matrix input of the bound vertex array, if the program reads it.
  template <class T>
  void Feed(GLuint program, const char* name, const std::vector<T>& values, int columns = 1) {
    const GLint first = glGetAttribLocation(program, name);
    if (first < 0 || values.empty()) return;
    const GLuint buffer = Buffer(values);
    const auto rows = static_cast<GLint>(sizeof(T) / sizeof(float) / columns);
    for (int column = 0; column < columns; ++column) {
      const GLuint location = first + column;
      glEnableVertexAttribArray(location);
      glVertexAttribFormat(location, rows, GL_FLOAT, GL_FALSE, 0);
      glBindVertexBuffer(location, buffer, static_cast<GLintptr>(sizeof(float) * rows * column),
                         sizeof(T));
      // Only matrices are given for each instance.
      glVertexBindingDivisor(location, columns > 1 ? 1 : 0);
    }
  }

  GLuint Program(const GlShaders& shaders) {
    GLuint& program = programs_[shaders.vertex + shaders.fragment];
    if (program != 0) return program;
    program = glCreateProgram();
    releases_.emplace_back([name = program] { glDeleteProgram(name); });
    AttachShader(program, GL_VERTEX_SHADER, shaders.vertex);
    AttachShader(program, GL_FRAGMENT_SHADER, shaders.fragment);
    glLinkProgram(program);
    return program;
  }

  GLuint Upload(const Texture& texture) {
    const Image& image = texture.image();
    GLuint& name = textures_[&image];
    if (name != 0) return name;
    name = Make(glGenTextures, glDeleteTextures);
    const auto side = static_cast<unsigned>(std::max(image.width(), image.height()));
    glBindTexture(GL_TEXTURE_2D, name);
    const bool decode = decode_textures_ && texture.encoding() == Encoding::kSrgb;
    glTextureStorage2D(name, static_cast<GLsizei>(std::bit_width(side)),
                       decode ? GL_RGBA16 : GlFormat(texture.encoding()), image.width(),
                       image.height());
    const auto fill = [&](GLenum type, const void* texels) {
      glTextureSubImage2D(name, 0, 0, 0, image.width(), image.height(), GL_RGBA, type, texels);
    };
    if (decode) {
      fill(GL_FLOAT, Decoded(image).data());
    } else {
      fill(GL_UNSIGNED_BYTE, image.Row(0));
    }
    glGenerateTextureMipmap(name);
    return name;
  }

  GLuint Upload(const Sampler& sampler) {
    const GLuint name = Make(glCreateSamplers, glDeleteSamplers);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, GlFilter(MipFilter::kNone, sampler.magnify));
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, GlFilter(sampler.mip, sampler.minify));
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, kWraps[static_cast<size_t>(sampler.wrap_u)]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, kWraps[static_cast<size_t>(sampler.wrap_v)]);
    return name;
  }

  GLuint Upload(const Environment& environment) {
    constexpr int kSide = 256;
    const GLuint name = Make(glGenTextures, glDeleteTextures);
    glBindTexture(GL_TEXTURE_CUBE_MAP, name);
    glTextureStorage2D(name, 6, GL_RGBA16, kSide, kSide);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
      glTextureParameteri(name, axis, GL_CLAMP_TO_EDGE);
    for (int level = 0; level < 6; ++level) {
      const int side = kSide >> level;
      for (int face = 0; face < 6; ++face) {
        glTextureSubImage3D(
            name, level, 0, 0, face, side, side, 1, GL_RGBA, GL_FLOAT,
            CubeFace(environment, face, side, static_cast<float>(level) / 5).data());
      }
    }
    return name;
  }

  void Attach(GLuint framebuffer, GLenum attachment, GLenum format, int width, int height,
              int samples) {
    const GLuint buffer = Make(glCreateRenderbuffers, glDeleteRenderbuffers);
    glNamedRenderbufferStorageMultisample(buffer, samples > 1 ? samples : 0, format, width, height);
    glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, buffer);
  }

 private:
  bool decode_textures_;
  std::vector<std::function<void()>> releases_;
  std::map<std::string, GLuint> programs_;
  std::map<const Image*, GLuint> textures_;
};

// One part, uploaded.
struct GlRenderer::Call {
  Call(const Part& part, const View& view, const GlShaders& shaders, Resources& resources)
      : program(resources.Program(shaders)),
        vertex_array(resources.Make(glCreateVertexArrays, glDeleteVertexArrays)),
        placements(Place(part, view)),
        uniforms{glGetUniformLocation(program, "object_to_clip"),
                 glGetUniformLocation(program, "object_to_eye"),
                 glGetUniformLocation(program, "normal_to_world")},
        topology(static_cast<GLenum>(part.mesh.data().topology)),
        // The picture is upside down, which turns the winding over.
        front_face(glm::determinant(part.instances[0]) < 0 ? GL_CCW : GL_CW),
        culled(!part.material.double_sided),
        blended(IsBlended(part)) {
    for (const TextureMap& map : shaders.maps) {
      textures.push_back(resources.Upload(map.texture));
      samplers.push_back(resources.Upload(map.sampler));
    }
    UploadGeometry(part.mesh.data(), resources);
    const Skinning& skin = part.skin;
    if (skin.joint_matrices.empty()) return;
    resources.Feed(program, "joints",
                   std::vector<glm::vec4>(skin.joints.begin(), skin.joints.end()));
    resources.Feed(program, "weights", skin.weights);
    glProgramUniformMatrix4fv(program, glGetUniformLocation(program, "joint_matrices"),
                              static_cast<GLsizei>(skin.joint_matrices.size()), GL_FALSE,
                              &skin.joint_matrices[0][0].x);
  }

  void UploadGeometry(const MeshData& mesh, Resources& resources) {
    glBindVertexArray(vertex_array);
    resources.Feed(program, "position", mesh.positions);
    resources.Feed(program, "normal", mesh.normals);
    resources.Feed(program, "color", mesh.colors);
    resources.Feed(program, "uv0", mesh.uv0);
    resources.Feed(program, "uv1", mesh.uv1);
    resources.Feed(program, "tangent", mesh.tangents);
    resources.Feed(program, "object_to_clip", placements.object_to_clip, 4);
    resources.Feed(program, "object_to_eye", placements.object_to_eye, 3);
    resources.Feed(program, "normal_to_world", placements.normal_to_world, 3);

    const std::vector<uint32_t>& indices = mesh.indices;
    elements = static_cast<GLsizei>(indices.empty() ? mesh.positions.size() : indices.size());
    if (indices.empty()) return;
    const bool narrow = mesh.positions.size() <= std::numeric_limits<uint16_t>::max();
    index_type = narrow ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT;
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                 narrow ? resources.Buffer(std::vector<uint16_t>(indices.begin(), indices.end()))
                        : resources.Buffer(indices));
  }

  void Run() const {
    glUseProgram(program);
    glBindVertexArray(vertex_array);
    glBindTextures(0, static_cast<GLsizei>(textures.size()), textures.data());
    glBindSamplers(0, static_cast<GLsizei>(samplers.size()), samplers.data());
    glUniformMatrix4fv(uniforms[0], 1, GL_FALSE, &placements.object_to_clip[0][0].x);
    glUniformMatrix3x4fv(uniforms[1], 1, GL_FALSE, &placements.object_to_eye[0][0].x);
    glUniformMatrix3fv(uniforms[2], 1, GL_FALSE, &placements.normal_to_world[0][0].x);
    glFrontFace(front_face);
    SetEnabled(GL_CULL_FACE, culled);
    SetEnabled(GL_BLEND, blended);
    glDepthMask(blended ? GL_FALSE : GL_TRUE);
    const auto instances = static_cast<GLsizei>(placements.object_to_clip.size());
    if (index_type == GL_NONE) {
      glDrawArraysInstanced(topology, 0, elements, instances);
    } else {
      glDrawElementsInstanced(topology, elements, index_type, nullptr, instances);
    }
  }

  GLuint program;
  GLuint vertex_array;
  Placements placements;
  std::array<GLint, 3> uniforms;  // -1, which OpenGL ignores, where there is none
  GLenum topology;
  GLenum front_face;
  bool culled;
  bool blended;
  std::vector<GLuint> textures;
  std::vector<GLuint> samplers;
  GLsizei elements = 0;
  GLenum index_type = GL_NONE;
};

std::vector<GlTuning> Tunings(const Workload& workload) {
  const auto any_part = [&workload](auto predicate) {
    return std::any_of(workload.parts.begin(), workload.parts.end(), predicate);
  };
  // Blending and averaging samples in linear light need an sRGB target.
  const bool may_encode =
      workload.encoding == Encoding::kSrgb && workload.samples == 1 && !any_part(IsBlended);
  const bool may_decode = any_part(HasColorMap);
  std::vector<GlTuning> tunings(1);
  if (may_encode) tunings.push_back({.encode_in_shader = true});
  if (may_decode) tunings.push_back({.decode_textures = true});
  if (may_encode && may_decode) tunings.push_back({true, true});
  return tunings;
}

GlRenderer::GlRenderer(const Workload& workload, int width, int height, GlTuning tuning)
    : resources_(std::make_unique<Resources>(tuning.decode_textures)),
      framebuffer_(resources_->Make(glCreateFramebuffers, glDeleteFramebuffers)),
      resolved_(framebuffer_),
      depth_test_(workload.depth_test),
      pixels_(Image::Uninitialized(width, height)) {
  const Encoding target = tuning.encode_in_shader ? Encoding::kLinear : workload.encoding;
  clear_ = ClearColor(target);
  const int samples = workload.samples;
  GLint most_samples = 0;
  glGetIntegerv(GL_MAX_SAMPLES, &most_samples);
  if (samples > most_samples) {
    throw Error(fmt::format("this llvmpipe has at most {} samples; try --alone", most_samples));
  }
  resources_->Attach(framebuffer_, GL_COLOR_ATTACHMENT0, GlFormat(target), width, height, samples);
  if (samples > 1) {
    resolved_ = resources_->Make(glCreateFramebuffers, glDeleteFramebuffers);
    resources_->Attach(resolved_, GL_COLOR_ATTACHMENT0, GlFormat(target), width, height, 1);
  }
  if (depth_test_) {
    resources_->Attach(framebuffer_, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, width, height,
                       samples);
  }
  for (const Part& part : workload.parts) {
    calls_.emplace_back(part, workload.view, WriteShaders(part, workload, tuning.encode_in_shader),
                        *resources_);
  }
  if (workload.environment) environment_ = resources_->Upload(workload.environment);
  if (workload.shadowed) PrepareShadowMap(workload);
  glEnable(GL_FRAMEBUFFER_SRGB);
  glDisable(GL_DITHER);
  SetEnabled(GL_MULTISAMPLE, samples > 1);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

  // llvmpipe compiles machine code at the first draw.
  DrawFrame();
  ReadPixels();
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw Error(fmt::format("OpenGL error {:#x}", error));
  }
}

GlRenderer::~GlRenderer() = default;

void GlRenderer::PrepareShadowMap(const Workload& workload) {
  shadow_map_ = resources_->Make(glGenTextures, glDeleteTextures);
  glBindTexture(GL_TEXTURE_2D, shadow_map_);
  glTextureStorage2D(shadow_map_, 1, GL_DEPTH_COMPONENT32F, kShadowMapSide, kShadowMapSide);
  glTextureParameteri(shadow_map_, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTextureParameteri(shadow_map_, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  shadow_framebuffer_ = resources_->Make(glCreateFramebuffers, glDeleteFramebuffers);
  glNamedFramebufferTexture(shadow_framebuffer_, GL_DEPTH_ATTACHMENT, shadow_map_, 0);
  const Workload from_light{.view = ShadowView(workload)};
  for (const Part& part : workload.parts) {
    const Part caster{.mesh = part.mesh, .instances = part.instances, .skin = part.skin};
    shadow_calls_.emplace_back(caster, from_light.view, WriteShaders(caster, from_light, false),
                               *resources_);
  }
}

void GlRenderer::DrawShadowMap() {
  glBindFramebuffer(GL_FRAMEBUFFER, shadow_framebuffer_);
  glViewport(0, 0, kShadowMapSide, kShadowMapSide);
  glEnable(GL_DEPTH_TEST);
  glDepthMask(GL_TRUE);
  glClear(GL_DEPTH_BUFFER_BIT);
  for (const Call& call : shadow_calls_) call.Run();
}

void GlRenderer::DrawFrame() {
  if (!shadow_calls_.empty()) DrawShadowMap();
  glBindTextureUnit(kShadowUnit, shadow_map_);
  glBindTextureUnit(kEnvironmentUnit, environment_);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glViewport(0, 0, pixels_.width(), pixels_.height());
  SetEnabled(GL_DEPTH_TEST, depth_test_);
  glDepthMask(GL_TRUE);
  glClearColor(clear_.r, clear_.g, clear_.b, clear_.a);
  glClear(GL_COLOR_BUFFER_BIT | (depth_test_ ? GL_DEPTH_BUFFER_BIT : 0));
  for (const Call& call : calls_) call.Run();
  if (resolved_ != framebuffer_) {
    const int width = pixels_.width();
    const int height = pixels_.height();
    glBlitNamedFramebuffer(framebuffer_, resolved_, 0, 0, width, height, 0, 0, width, height,
                           GL_COLOR_BUFFER_BIT, GL_NEAREST);
  }
  glFinish();
}

void GlRenderer::ReadPixels() {
  glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
  glReadPixels(0, 0, pixels_.width(), pixels_.height(), GL_RGBA, GL_UNSIGNED_BYTE, pixels_.Row(0));
}

}  // namespace rastrum::bench

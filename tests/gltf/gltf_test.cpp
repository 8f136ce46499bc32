#include <meshoptimizer.h>

#include <cmath>

#include "gltf/glb_builder.h"
#include "rastrum/image_io.h"

namespace rastrum {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kNormalized = R"(,"normalized":true)";

// Each adds view, image and texture in turn, the first being view 1 and texture 0.
void AddTexture(GlbBuilder& glb, int index, Rgba8 color) {
  glb.View(EncodeImage(Image(2, 2, color), "png"));
  glb.Append("images", R"({"bufferView":)" + std::to_string(index + 1) + "}");
  glb.Append("textures", R"({"source":)" + std::to_string(index) + "}");
}

Material LoadMaterial(GlbBuilder& glb, const std::string& members) {
  glb.Primitive(R"("attributes":{"POSITION":0},"material":0)");
  glb.Set("materials", "[{" + members + "}]");
  return glb.Load().materials.at(0);
}

TEST(Gltf, ABareTriangleGetsTheDefaultMaterialAndNoNormals) {
  const Scene scene = GlbBuilder().Load();
  ASSERT_EQ(scene.objects.size(), 1);
  EXPECT_FALSE(scene.objects[0].mesh.attributes().normals);
  const Material& material = scene.materials.at(scene.objects[0].material.value_or(9));
  EXPECT_FALSE(material.double_sided);
  EXPECT_EQ(material.metallic, 1);
  EXPECT_EQ(material.roughness, 1);
}

TEST(Gltf, NodesOfTheDefaultSceneComposeInDoublePrecisionAndShareMeshes) {
  GlbBuilder glb;
  glb.Set("nodes", R"([{"mesh":0,"rotation":[0,0,0.70710678,0.70710678],"scale":[2,1,1]},
    {"children":[0,2],"translation":[1000000000.25,0,0]},
    {"mesh":0,"matrix":[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,7,1]}, {"mesh":0}])");
  glb.Set("scenes", R"([{"nodes":[3]},{"nodes":[1]}])");
  glb.Set("scene", "1");
  const Scene scene = glb.Load();
  ASSERT_EQ(scene.objects.size(), 2);
  EXPECT_THAT(WorldVertex(scene.objects[0], 1), IsAt(1000000000.25, 2, 0));
  EXPECT_THAT(WorldVertex(scene.objects[1], 1), IsAt(1000000001.25, 0, 7));
  EXPECT_EQ(&scene.objects[0].mesh.data(), &scene.objects[1].mesh.data());
}

TEST(Gltf, ReadsEveryPrimitiveMode) {
  const std::vector<size_t> counts{6, 3, 6, 5, 2, 4, 4};
  for (size_t mode = 0; mode < counts.size(); ++mode) {
    GlbBuilder glb;
    glb.Array<uint8_t>("SCALAR", 5121, {0, 1, 2, 0, 1, 2});
    glb.Primitive(R"("attributes":{"POSITION":0},"indices":1,"mode":)" + std::to_string(mode));
    EXPECT_EQ(glb.Load({.limits = {.primitives = counts[mode]}}).objects[0].mesh.primitive_count(),
              counts[mode]);
  }
}

TEST(Gltf, ReadsInterleavedQuantizedAndSparseAccessors) {
  GlbBuilder glb;
  glb.View<int16_t>(
      {0, 0, 0, 32767, -32768, 0, 0, 0, 2, 0, 0, 0, 32767, 0, 0, 0, 0, 3, 0, 0, 0, 32767, 0, 0},
      R"(,"byteStride":16)");
  glb.View<uint8_t>({2});
  glb.View<uint8_t>({255, 0, 51});
  glb.Accessor("VEC3", 5122, 3, R"(,"bufferView":1)");
  glb.Accessor("VEC2", 5122, 3, R"(,"bufferView":1,"byteOffset":6,"normalized":true)");
  glb.Accessor("VEC3", 5121, 3, R"(,"normalized":true,"sparse":{"count":1,
    "indices":{"bufferView":2,"componentType":5121},"values":{"bufferView":3}})");
  glb.Primitive(R"("attributes":{"POSITION":1,"TEXCOORD_1":2,"COLOR_0":3})");
  const MeshData mesh = glb.Load().objects[0].mesh.data();
  EXPECT_THAT(mesh.positions, ElementsAre(IsAt(0, 0, 0), IsAt(2, 0, 0), IsAt(0, 3, 0)));
  EXPECT_EQ(mesh.uv1.at(0), glm::vec2(1, -1));
  EXPECT_THAT(mesh.colors, ElementsAre(kBlack, kBlack, Color(1, 0, 0.2F, 1)));
}

TEST(Gltf, PrimitivesCopyOnlyTheirShareOfSharedVertices) {
  std::vector<float> positions(300);
  for (size_t i = 0; i < 100; ++i) positions[3 * i] = static_cast<float>(i);
  for (const std::vector<uint16_t>& indices : {std::vector<uint16_t>{52, 50, 51}, {99, 0, 40}}) {
    GlbBuilder glb;
    glb.Floats("VEC3", positions);
    glb.Array("SCALAR", 5123, indices);
    glb.Primitive(R"("attributes":{"POSITION":1},"indices":2)");
    const Mesh mesh = glb.Load().objects[0].mesh;
    ASSERT_EQ(mesh.data().positions.size(), 3);
    for (size_t i = 0; i < 3; ++i)
      EXPECT_EQ(mesh.data().positions[mesh.Primitive(0)[i]].x, indices[i]);
  }
}

TEST(Gltf, ZeroNormalsAreMadeOrDropped) {
  GlbBuilder glb;
  glb.Floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 0, 0});
  glb.Accessor("VEC3", 5126, 3);
  glb.Primitive(R"("attributes":{"POSITION":0,"NORMAL":1})");
  EXPECT_THAT(glb.Load().objects[0].mesh.data().normals,
              ElementsAre(IsAt(0, 0, 1), IsAt(1, 0, 0), IsAt(0, 0, 1)));
  glb.Primitive(R"("attributes":{"POSITION":0,"NORMAL":2})");
  EXPECT_FALSE(glb.Load().objects[0].mesh.attributes().normals);
}

TEST(Gltf, ReadsMeshoptViews) {
  const std::vector<float> corners{0, 0, 0, 4, 0, 0, 0, 5, 0};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(3, 12));
  meshopt_encodeVertexVersion(0);
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), corners.data(), 3, 12));
  GlbBuilder glb;
  glb.Append("bufferViews",
             R"({"buffer":1,"byteLength":36,"extensions":{"EXT_meshopt_compression":{)" +
                 glb.Store(packed) + R"(,"count":3,"byteStride":12,"mode":"ATTRIBUTES"}}})");
  glb.Accessor("VEC3", 5126, 3, R"(,"bufferView":1)");
  glb.Primitive(R"("attributes":{"POSITION":1})");
  EXPECT_THAT(glb.Load().objects[0].mesh.data().positions,
              ElementsAre(IsAt(0, 0, 0), IsAt(4, 0, 0), IsAt(0, 5, 0)));
}

TEST(Gltf, ReadsDracoPrimitives) {
  const Mesh mesh = LoadModel(GLTF_SAMPLES "/draco_square.gltf").objects.at(0).mesh;
  ASSERT_EQ(mesh.primitive_count(), 2);
  const MeshData& data = mesh.data();
  EXPECT_THAT(data.positions, ::testing::UnorderedElementsAre(IsAt(0, 0, 0), IsAt(2, 0, 0),
                                                              IsAt(2, 2, 0), IsAt(0, 2, 0)));
  for (size_t v = 0; v < 4; ++v) EXPECT_EQ(data.uv0.at(v) * 2.F, glm::vec2(data.positions[v]));
}

TEST(Gltf, PlacesGpuInstancesInsideTheirNode) {
  GlbBuilder glb;
  glb.Floats("VEC3", {1, 0, 0, 0, 0, 3});
  glb.Array<int8_t>("VEC4", 5120, {0, 0, 0, 127, 0, 0, 127, 0}, kNormalized);
  glb.Set("nodes", R"([{"mesh":0,"scale":[2,2,2],"extensions":{"EXT_mesh_gpu_instancing":
    {"attributes":{"TRANSLATION":1,"ROTATION":2}}}}])");
  const Scene scene = glb.Load();
  ASSERT_EQ(scene.objects.size(), 2);
  EXPECT_THAT(WorldVertex(scene.objects[0], 1), IsAt(4, 0, 0));
  EXPECT_THAT(WorldVertex(scene.objects[1], 1), IsAt(-2, 0, 6));
}

TEST(Gltf, CamerasKeepTheFilesOrderAndLoseScale) {
  GlbBuilder glb;
  glb.Set("cameras",
          R"([{"type":"orthographic","orthographic":{"xmag":4,"ymag":2,"znear":0,"zfar":9}},
    {"type":"perspective","perspective":{"yfov":1,"znear":1}},
    {"type":"perspective","perspective":{"yfov":1.5707963267948966,"znear":0.5}}])");
  glb.Set("extensions", R"({"KHR_lights_punctual":{"lights":[
    {"type":"spot","intensity":5,"range":3,"spot":{"outerConeAngle":0.5}}]}})");
  glb.Append("nodes", R"({"camera":2,"scale":[3,4,5],"translation":[1,2,3],"rotation":[0,1,0,0],
    "extensions":{"KHR_lights_punctual":{"light":0}}},{"camera":0})");
  const Scene scene = glb.Load();
  ASSERT_EQ(scene.cameras.size(), 2);
  EXPECT_EQ(scene.cameras[0].orthographic_height, 4);
  EXPECT_EQ(scene.cameras[0].aspect, 2);
  EXPECT_EQ(scene.cameras[0].near, 0);
  EXPECT_DOUBLE_EQ(scene.cameras[1].vertical_fov_degrees, 90);
  EXPECT_EQ(scene.cameras[1].far, INFINITY);
  EXPECT_THAT(scene.cameras[1].camera_to_world * glm::dvec4(1), IsAt(0, 3, 2));
  const Light& light = scene.lights.at(0);
  EXPECT_EQ(light.type, Light::Type::kSpot);
  EXPECT_THAT(light.position, IsAt(1, 2, 3));
  EXPECT_THAT(light.direction, IsAt(0, 0, 1));
  EXPECT_THAT((std::array{light.intensity, light.range, light.outer_cone_radians}),
              ElementsAre(5, 3, 0.5));
}

TEST(Gltf, ReadsMaterialsWithTheirMaps) {
  GlbBuilder glb;
  AddTexture(glb, 0, {1, 2, 3, 4});
  glb.View(EncodeImage(Image(1, 1, {9, 9, 9, 255}), "webp"));
  glb.Append("images", R"({"bufferView":2})");
  glb.Append("textures", R"({"sampler":0,"extensions":{"EXT_texture_webp":{"source":1}}})");
  glb.Set("samplers", R"([{"magFilter":9728,"minFilter":9985,"wrapS":33071,"wrapT":33648}])");
  const Material material = LoadMaterial(glb, R"("alphaMode":"MASK","alphaCutoff":0.25,
    "pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
      {"offset":[10,20],"rotation":1.5707963,"scale":[2,3],"texCoord":1}}}},
    "normalTexture":{"index":0,"scale":2},"emissiveTexture":{"index":1},"emissiveFactor":[1,0.5,0],
    "extensions":{"KHR_materials_emissive_strength":{"emissiveStrength":4}})");
  EXPECT_EQ(material.alpha_mode, AlphaMode::kMask);
  EXPECT_EQ(material.alpha_cutoff, 0.25);
  EXPECT_THAT(material.emissive, IsAt(4, 2, 0));
  const TextureMap& base = material.base_color_map;
  EXPECT_EQ(base.texture.image()(0, 0), (Rgba8{1, 2, 3, 4}));
  EXPECT_EQ(base.texture.encoding(), Encoding::kSrgb);
  EXPECT_EQ(base.uv_set, 1);
  EXPECT_THAT(glm::vec3(base.uv_transform * glm::vec3(1), 0), IsAt(13, 18, 0));
  EXPECT_EQ(material.normal_map.texture.encoding(), Encoding::kLinear);
  EXPECT_EQ(material.emissive_map.texture.image()(0, 0).r, 9);
  const Sampler& sampler = material.emissive_map.sampler;
  EXPECT_EQ(std::tie(sampler.magnify, sampler.minify, sampler.mip, sampler.wrap_u, sampler.wrap_v),
            std::tuple(Filter::kNearest, Filter::kLinear, MipFilter::kNearest, Wrap::kClamp,
                       Wrap::kMirror));
}

TEST(Gltf, AMaterialMayUseAnyTwoUvSets) {
  GlbBuilder glb;
  AddTexture(glb, 0, {});
  glb.Floats("VEC2", {7, 7, 0, 0, 0, 0});
  glb.Primitive(R"("attributes":{"POSITION":0,"TEXCOORD_3":1},"material":0)");
  glb.Set("materials",
          R"([{"normalTexture":{"index":0},"emissiveTexture":{"index":0,"texCoord":3}}])");
  const Scene scene = glb.Load();
  EXPECT_EQ(scene.materials[0].emissive_map.uv_set, 1);
  EXPECT_EQ(scene.objects[0].mesh.data().uv1.at(0), glm::vec2(7));
}

TEST(Gltf, ConvertsSpecularGlossiness) {
  GlbBuilder glb;
  AddTexture(glb, 0, {255, 128, 0, 204});
  const auto load = [&](const std::string& members) {
    return LoadMaterial(
        glb, R"("extensions":{"KHR_materials_pbrSpecularGlossiness":{)" + members + "}}");
  };
  const Material plastic = load(
      R"("diffuseFactor":[0.5,0,0,1],"specularFactor":[0.04,0.04,0.04],"glossinessFactor":0.75)");
  EXPECT_THAT(plastic.base_color, IsAt(0.5, 0, 0));
  EXPECT_NEAR(plastic.metallic, 0, 1e-4);
  EXPECT_EQ(plastic.roughness, 0.25);
  const Material metal =
      load(R"("diffuseFactor":[0,0,0,1],"specularGlossinessTexture":{"index":0})");
  EXPECT_EQ(metal.ior, 0);
  EXPECT_EQ(metal.specular_color_map.texture.image()(1, 1), (Rgba8{255, 128, 0, 204}));
  EXPECT_EQ(metal.glossiness_map.texture, metal.specular_color_map.texture);
}

TEST(Gltf, ChoosesAVariantByName) {
  GlbBuilder glb;
  glb.Set("extensions", R"({"KHR_materials_variants":{"variants":[{"name":"a"},{"name":"b"}]}})");
  glb.Set("materials", R"([{"name":"plain"},{"name":"other"}])");
  glb.Primitive(R"("attributes":{"POSITION":0},"material":0,"extensions":)"
                R"({"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]}]}})");
  EXPECT_EQ(glb.Load({.variant = "a"}).materials.at(0).name, "plain");
  EXPECT_EQ(glb.Load({.variant = "b"}).materials.at(0).name, "other");
  EXPECT_ANY_THROW(glb.Load({.variant = "c"}));
}

TEST(Gltf, WarnsOnlyOfMissingTexturesThatAreUsed) {
  GlbBuilder glb;
  glb.Set("images", R"([{"uri":"unused.png"},{"uri":"gone%20away.png"}])");
  glb.Set("textures", R"([{"source":0},{"source":1}])");
  glb.Set("materials", R"([{"normalTexture":{"index":0}},{"normalTexture":{"index":1}}])");
  glb.Primitive(R"("attributes":{"POSITION":0},"material":1)");
  std::vector<std::string> warnings;
  const Scene scene =
      glb.Load({.on_warning = [&](const std::string& text) { warnings.push_back(text); }});
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("gone away.png")));
  EXPECT_FALSE(scene.materials.at(0).normal_map);
}

TEST(Gltf, ReadsTextAsItIsReallySaved) {
  for (const char* uri :
       {"data:;base64,AQID/wUG", "DATA:x;BASE64,AQ ID_w\\nUGBw==", "data:;base64,AQID%2FwUGBwg",
        "data:application/octet-stream,%01%02%03%ff%05%06"}) {
    const Scene scene = GlbBuilder::LoadText(
        "\xEF\xBB\xBF\r\n" +
        std::string(
            R"({"asset":{"version":"2.0"},"scene":null,"buffers":[{"byteLength":6,"uri":")") +
        uri +
        R"("}],"bufferViews":[{"buffer":0,"byteLength":6.0}],
        "accessors":[{"bufferView":0,"componentType":5121,"count":2,"type":"VEC3"}],
        "meshes":[{"primitives":[{"attributes":{"POSITION":0},"mode":0}]}]})" +
        '\0');
    EXPECT_THAT(scene.objects.at(0).mesh.data().positions,
                ElementsAre(IsAt(1, 2, 3), IsAt(255, 5, 6)))
        << uri;
  }
}

}  // namespace
}  // namespace rastrum

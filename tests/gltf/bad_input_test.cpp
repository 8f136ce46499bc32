#include <cmath>

#include "formats/file_bytes.h"
#include "gltf/glb_builder.h"
#include "rastrum/error.h"

namespace rastrum {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

void ExpectRefused(const std::string& file, const std::string& cause,
                   const LoadOptions& options = {}) {
  EXPECT_THAT([&] { GlbBuilder::LoadText(file, options); },
              ThrowsMessage<Error>(AllOf(StartsWith("model.glb: "), HasSubstr(cause))));
}

TEST(BadGltf, AWrongMemberIsNamed) {
  struct Case {
    const char* key;
    const char* json;
    const char* cause;
  };
  const std::vector<Case> cases{
      {"asset", R"({"version":"1.0"})", "glTF '1.0' is not supported"},
      {"asset", "{}", "asset.version: is missing"},
      {"extensionsRequired", R"(["KHR_texture_basisu"])", "extension 'KHR_texture_basisu'"},
      {"nodes", R"([{"mesh":1}])", "nodes[0].mesh: index 1 is out of range"},
      {"nodes", R"([{"mesh":-1}])", "nodes[0].mesh: cannot be -1"},
      {"nodes", R"([{"mesh":"0"}])", "nodes[0].mesh: must be a number"},
      {"nodes", R"([{"mesh":0,"scale":[1,1]}])", "nodes[0].scale: must have 3 numbers"},
      {"nodes", R"([{"mesh":0,"children":[0]}])", "cycle"},
      {"nodes", R"([{"mesh":0},{"children":[2]},{"children":[1]}])", "cycle"},
      {"nodes", R"([{"mesh":0},{"children":[0,0]}])", "a child twice"},
      {"nodes", R"([{"mesh":0,"scale":[1e200,1,1]},{"scale":[1e200,1,1],"children":[0]}])",
       "not finite"},
      {"scenes", "[{}]", "the model is empty"},
      {"bufferViews", R"([{"buffer":0,"byteLength":40}])", "bufferViews[0]: ends at byte 40"},
      {"bufferViews", R"([{"buffer":0,"byteLength":35}])",
       "accessors[0]: its 3 elements end at byte 36"},
      {"bufferViews", R"([{"buffer":0,"byteLength":36,"byteStride":4}])", "byteStride"},
      {"bufferViews", R"([{"extensions":{"EXT_meshopt_compression":
         {"buffer":0,"byteLength":36,"count":3,"byteStride":12,"mode":"ATTRIBUTES"}}}])",
       "damaged"},
      {"bufferViews", R"([{"extensions":{"EXT_meshopt_compression":
         {"buffer":0,"byteLength":36,"count":3,"byteStride":13,"mode":"ATTRIBUTES"}}}])",
       "do not fit"},
      {"accessors", R"([{"type":"VEC2","componentType":5126,"count":3}])", "POSITION: cannot be"},
      {"accessors", R"([{"type":"VEC3","componentType":1,"count":3}])",
       "componentType: cannot be 1"},
      {"accessors", R"([{"type":"VEC3","componentType":5126,"count":3e12}])", "past the limit"},
      {"accessors", R"([{"type":"VEC3","componentType":5126,"count":3,"sparse":{"count":1,"values":
         {"bufferView":0},"indices":{"bufferView":0,"byteOffset":12,"componentType":5125}}}])",
       "sparse: index"},
      {"meshes", R"([{"primitives":[{"attributes":{"POSITION":0},"mode":7}]}])", "mode"},
      {"meshes", R"([{"primitives":[{"attributes":{"POSITION":0},"extensions":
         {"KHR_draco_mesh_compression":{"bufferView":0}}}]}])",
       "damaged"},
  };
  for (const Case& bad : cases) {
    GlbBuilder glb;
    glb.Set(bad.key, bad.json);
    ExpectRefused(glb.File(), bad.cause);
  }
}

TEST(BadGltf, ArraysThatDisagreeAreRefused) {
  GlbBuilder glb;
  glb.Array<uint16_t>("SCALAR", 5123, {0, 1, 2, 0, 1, 2, 0, 1, 3});
  glb.Floats("VEC3", {0, 0, 1});
  glb.Floats("VEC3", {0, 0, 0, 0, NAN, 0, 0, 0, 0});
  glb.Array("VEC4", 5121, std::vector<uint8_t>(12, 1));
  glb.Floats("SCALAR", {2, 1});
  glb.Floats("SCALAR", {1, 2});
  glb.Set("nodes", R"([{"mesh":0,"skin":0}])");
  glb.Set("skins", R"([{"joints":[0]}])");
  for (const auto& [primitive, cause] : std::map<std::string, std::string>{
           {R"("attributes":{"POSITION":0},"indices":1)", "indices: index 3 is out of range"},
           {R"("attributes":{"POSITION":0,"NORMAL":2})", "3 vertices but 1 values of NORMAL"},
           {R"("attributes":{"POSITION":0},"targets":[{"POSITION":2}])", "1 values of POSITION"},
           {R"("attributes":{"POSITION":3})", "accessors[3]: holds a position that is not finite"},
           {R"("attributes":{"POSITION":0,"JOINTS_0":4,"WEIGHTS_0":4})", "skins[0]: joint 1"}}) {
    glb.Primitive(primitive);
    ExpectRefused(glb.File(), cause);
  }
  glb.Primitive(R"("attributes":{"POSITION":0})");
  for (const auto& [input, cause] :
       {std::pair("5", "never decrease"), {"6", "do not fit 2 times"}}) {
    glb.Set("animations",
            std::string(R"([{"channels":[{"sampler":0,"target":{"node":0,"path":"scale"}}],
      "samplers":[{"output":0,"input":)") +
                input + "}]}]");
    ExpectRefused(glb.File(), cause);
  }
}

TEST(BadGltf, HarmlessSlipsAreForgiven) {
  GlbBuilder glb;
  glb.Set("asset", R"({"version":2.0})");
  glb.Set("nodes", R"([{"mesh":0,"name":7,"rotation":[],"extensions":[]}])");
  std::string file = glb.File();
  ++file[9];  // the total length
  const Scene scene = GlbBuilder::LoadText(file, {});
  EXPECT_EQ(scene.objects.at(0).mesh.primitive_count(), 1);
  EXPECT_EQ(scene.objects[0].object_to_world, glm::dmat4(1));
}

TEST(BadGltf, EveryCutIsRefused) {
  const FileBytes text(GLTF_SAMPLES "/draco_square.gltf");
  for (const std::string& file : {GlbBuilder().File(), std::string(AsText(text.bytes()))}) {
    for (size_t size = 0; size + 1 < file.size(); ++size) ExpectRefused(file.substr(0, size), "");
  }
}

TEST(BadGltf, BadTextIsRefusedWithItsLine) {
  ExpectRefused("{\n\"a\": [1,\n 2 3],\n\"b\": 1}", "line 3: bad JSON");
  ExpectRefused("{\n\"a\": NaN,\n\"b\": 1}", "line 2: bad JSON");
  ExpectRefused("{\n\"a\": [1,", "line 2: the JSON is cut short");
  ExpectRefused("{\n\"a\": \"\xE9\"\n}", "line 2: the text is not UTF-8");
  ExpectRefused(std::string("\xFF\xFE{\0}\0", 6), "UTF-16");
  ExpectRefused("{\"a\":" + std::string(100000, '[') + std::string(100000, ']') + "}", "bad JSON");
}

TEST(BadGltf, BombsAreRefusedBeforeTheyAreBuilt) {
  for (const auto& [nodes, cause] : {std::pair(1000, "--max-primitives"), {12, "--max-objects"}}) {
    GlbBuilder glb;
    glb.Accessor("VEC3", 5126, 1'000'000);
    for (int i = 0; i < nodes; ++i) {
      glb.Append(
          "nodes",
          R"({"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":1}}}})");
    }
    ExpectRefused(glb.File(), cause);
  }
}

TEST(BadGltf, ADracoStreamCannotClaimMoreThanItsAccessors) {
  GlbBuilder glb;
  // Edgebreaker, with 2^28 vertices and as many faces.
  glb.View<uint8_t>(
      {'D', 'R', 'A', 'C', 'O', 2, 2, 1, 1, 0, 0, 0, 128, 128, 128, 128, 1, 128, 128, 128, 128, 1});
  glb.Primitive(R"("attributes":{"POSITION":0},
    "extensions":{"KHR_draco_mesh_compression":{"bufferView":1}})");
  ExpectRefused(glb.File(), "far more than its accessors declare");
}

TEST(BadGltf, TheNestingLimitCanBeRaised) {
  GlbBuilder glb;
  for (int i = 0; i < 1500; ++i) glb.Append("nodes", R"({"children":[)" + std::to_string(i) + "]}");
  ExpectRefused(glb.File(), "1501 levels of nesting");
  EXPECT_EQ(glb.Load({.limits = {.nesting = 1501}}).objects.size(), 1);
}

}  // namespace
}  // namespace rastrum

// Skins and animations.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "formats/gltf/nodes.h"

namespace rastrum::gltf {
namespace {

Skin ReadSkin(Asset& asset, Json json, size_t node_count) {
  Skin skin;
  for (const Json joint : json["joints"].Items()) skin.joints.push_back(joint.Index(node_count));
  if (skin.joints.empty()) json.Fail("has no joints");
  skin.inverse_bind_matrices.assign(skin.joints.size(), glm::mat4(1));
  if (const Json index = json["inverseBindMatrices"]) {
    const Accessor matrices(asset, index, 16, 16);
    if (matrices.count() < skin.joints.size())
      index.Fail("has fewer matrices than there are joints");
    asset.Reserve(matrices.is_sparse() ? matrices.count() : skin.joints.size(), sizeof(glm::mat4));
    skin.inverse_bind_matrices = matrices.Read<glm::mat4>({.count = skin.joints.size()});
  }
  return skin;
}

// How many joints a skin must have to move these parts.
size_t JointsNeeded(const std::vector<MeshPart>& parts) {
  size_t needed = 0;
  for (const MeshPart& part : parts) {
    for (const Influences& set : part.influences) {
      for (size_t v = 0; v < set.joints.size(); ++v) {
        for (int i = 0; i < 4; ++i) {
          if (set.weights[v][i] != 0) needed = std::max(needed, size_t{set.joints[v][i]} + 1);
        }
      }
    }
  }
  return needed;
}

class ChannelReader {
 public:
  ChannelReader(Asset& asset, const AnimationGraph& graph) : asset_(asset), graph_(graph) {}

  // Nothing if it animates what only an extension knows.
  std::optional<Channel> Read(Json target, Json sampler) {
    using Interpolation = Channel::Interpolation;
    if (!target["node"] || target["path"].String() == "pointer") return std::nullopt;
    Channel channel{.node = target["node"].Index(graph_.nodes.size()),
                    .property = static_cast<Channel::Property>(
                        target["path"].Choice({"translation", "rotation", "scale", "weights"})),
                    .times = Floats(sampler["input"], 1)};
    if (const Json name = sampler["interpolation"]) {
      channel.interpolation =
          static_cast<Interpolation>(name.Choice({"STEP", "LINEAR", "CUBICSPLINE"}));
    }
    if (channel.times->empty() || !std::ranges::is_sorted(*channel.times)) {
      sampler["input"].Fail("must hold times that never decrease");
    }

    const bool weights = channel.property == Channel::Property::kMorphWeights;
    const size_t width = weights ? 1 : channel.property == Channel::Property::kRotation ? 4 : 3;
    channel.values = Floats(sampler["output"], width);
    const size_t rows =
        channel.times->size() * (channel.interpolation == Interpolation::kCubicSpline ? 3 : 1);
    const size_t count = channel.values->size() / width;
    if (weights ? count % rows != 0 : count != rows) {
      sampler["output"].Fail(
          fmt::format("its {} values do not fit {} times", count, channel.times->size()));
    }
    return channel;
  }

 private:
  // Channels share accessors, above all for their times.
  std::shared_ptr<const std::vector<float>> Floats(Json index, size_t width) {
    const Accessor accessor(asset_, index, width, width);
    std::shared_ptr<const std::vector<float>>& floats = read_[index.Size()];
    if (!floats) {
      asset_.Reserve(accessor.count(), width * sizeof(float));
      floats = std::make_shared<std::vector<float>>(accessor.ReadFloats());
    }
    return floats;
  }

  Asset& asset_;
  const AnimationGraph& graph_;
  std::map<size_t, std::shared_ptr<const std::vector<float>>> read_;
};

}  // namespace

void ReadSkins(Asset& asset, AnimationGraph& graph) {
  const std::vector<Json> skins = asset.root()["skins"].Items();
  for (const Json skin : skins) graph.skins.push_back(ReadSkin(asset, skin, graph.nodes.size()));

  std::vector<size_t> joints_needed(graph.meshes.size());
  std::ranges::transform(graph.meshes, joints_needed.begin(), JointsNeeded);
  for (const Node& node : graph.nodes) {
    if (!node.skin || !node.mesh) continue;
    const size_t joints = graph.skins[*node.skin].joints.size();
    if (joints_needed[*node.mesh] <= joints) continue;
    skins[*node.skin].Fail(fmt::format("joint {} of meshes[{}] is out of range: there are {}",
                                       joints_needed[*node.mesh] - 1, *node.mesh, joints));
  }
}

void ReadAnimations(Asset& asset, AnimationGraph& graph) {
  ChannelReader reader(asset, graph);
  for (const Json json : asset.root()["animations"].Items()) {
    Animation animation{.info = {.name = std::string(json["name"].String(""))}};
    const std::vector<Json> samplers = json["samplers"].Items();
    for (const Json entry : json["channels"].Items()) {
      std::optional<Channel> channel =
          reader.Read(entry["target"], samplers[entry["sampler"].Index(samplers.size())]);
      if (!channel) continue;
      animation.info.duration = std::max<double>(animation.info.duration, channel->times->back());
      animation.channels.push_back(std::move(*channel));
    }
    graph.animations.push_back(std::move(animation));
  }
}

}  // namespace rastrum::gltf

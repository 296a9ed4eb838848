#include "formats/gltf/vertices.hpp"

#include <algorithm>
#include <charconv>

namespace tondo::gltf {
namespace {

/// Reads the selected vertices of a primitive, or of one of its morph targets. What is absent comes back empty.
class VertexReader {
public:
    VertexReader(Attributes attributes, std::size_t vertex_count, Selection selection)
        : attributes_(std::move(attributes)), selection_(selection) {
        for (auto& [semantic, accessor] : attributes_) {
            if (accessor.count() != vertex_count && !is_custom_attribute(semantic)) {
                accessor.reference().fail("has {} elements, but there are {} vertices", accessor.count(), vertex_count);
            }
            // These are always fractions, and some exporters forget to say so.
            if (semantic.starts_with("COLOR_") || semantic.starts_with("WEIGHTS_")) accessor.assume_normalized();
        }
    }

    template <class Value>
    std::vector<Value> read(std::string_view semantic) const {
        const auto found = attributes_.find(semantic);
        return found == attributes_.end() ? std::vector<Value>() : found->second.read<Value>(selection_);
    }

    std::vector<Vec4f> colors(float missing_alpha) const {
        const auto found = attributes_.find("COLOR_0");
        if (found == attributes_.end() || found->second.width() != 3) return read<Vec4f>("COLOR_0");
        const std::vector<Vec3f> rgb = read<Vec3f>("COLOR_0");
        std::vector<Vec4f> rgba(rgb.size());
        std::ranges::transform(rgb, rgba.begin(), [&](const Vec3f& c) { return Vec4f{c.x, c.y, c.z, missing_alpha}; });
        return rgba;
    }

    std::vector<std::vector<Vec2f>> uv_sets() const {
        constexpr std::string_view prefix = "TEXCOORD_";
        std::vector<std::vector<Vec2f>> sets;
        for (const auto& [semantic, accessor] : attributes_) {
            if (!semantic.starts_with(prefix)) continue;
            const char* const end = semantic.data() + semantic.size();
            std::uint8_t set = 0;
            if (std::from_chars(semantic.data() + prefix.size(), end, set) != std::from_chars_result{end, {}}) continue;
            if (set >= sets.size()) sets.resize(set + 1U);
            sets[set] = accessor.read<Vec2f>(selection_);
        }
        return sets;
    }

    std::vector<Influence> influences() const {
        std::size_t sets = 0;
        while (attributes_.contains(joints_name(sets)) && attributes_.contains(weights_name(sets))) ++sets;

        // Every set is read before the result is sized, so that the memory budget has been asked.
        std::vector<std::vector<Vec4<std::uint32_t>>> joints;
        std::vector<std::vector<Vec4f>> weights;
        for (std::size_t set = 0; set < sets; ++set) {
            joints.push_back(read<Vec4<std::uint32_t>>(joints_name(set)));
            weights.push_back(read<Vec4f>(weights_name(set)));
        }
        const std::size_t vertices = sets == 0 ? 0 : joints.front().size();
        std::vector<Influence> influences;
        influences.reserve(4 * sets * vertices);
        for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
            for (std::size_t set = 0; set < sets; ++set) {
                const Vec4<std::uint32_t>& joint = joints[set][vertex];
                const Vec4f& weight = weights[set][vertex];
                influences.insert(influences.end(),
                                  {{joint.x, weight.x}, {joint.y, weight.y}, {joint.z, weight.z}, {joint.w, weight.w}});
            }
        }
        return influences;
    }

    /// An application's own attributes that have one number a vertex.
    std::vector<ScalarProperty> properties(std::size_t vertex_count) const {
        std::vector<ScalarProperty> found;
        for (const auto& [semantic, accessor] : attributes_) {
            if (!is_custom_attribute(semantic) || accessor.width() != 1 || accessor.count() != vertex_count) continue;
            read_attribute(semantic,
                           [&] { found.push_back({std::string(semantic), accessor.read<float>(selection_)}); });
        }
        return found;
    }

private:
    static std::string joints_name(std::size_t set) { return "JOINTS_" + std::to_string(set); }
    static std::string weights_name(std::size_t set) { return "WEIGHTS_" + std::to_string(set); }

    Attributes attributes_;
    Selection selection_;
};

}  // namespace

void add_attributes(const Document& document, Json list, Attributes& attributes) {
    for (const auto& [semantic, reference] : list.members()) {
        read_attribute(semantic, [&] { attributes.try_emplace(semantic, document, reference); });
    }
}

void read_vertices(Attributes attributes, std::size_t vertex_count, Selection selection, Primitive& primitive) {
    const VertexReader vertices(std::move(attributes), vertex_count, selection);
    primitive.positions = vertices.read<Vec3f>("POSITION");
    primitive.normals = vertices.read<Vec3f>("NORMAL");
    if (!primitive.normals.empty()) primitive.tangents = vertices.read<Vec4f>("TANGENT");
    primitive.colors = vertices.colors(1);
    primitive.uv_sets = vertices.uv_sets();
    primitive.influences = vertices.influences();
    primitive.properties = vertices.properties(vertex_count);
}

MorphTarget read_morph_target(Attributes attributes, std::size_t vertex_count, Selection selection,
                              const Primitive& base) {
    const VertexReader offsets(std::move(attributes), vertex_count, selection);
    MorphTarget target;
    target.positions = offsets.read<Vec3f>("POSITION");
    if (!base.normals.empty()) target.normals = offsets.read<Vec3f>("NORMAL");
    if (!base.tangents.empty()) target.tangents = offsets.read<Vec3f>("TANGENT");
    if (!base.colors.empty()) target.colors = offsets.colors(0);
    target.uv_sets = offsets.uv_sets();
    target.uv_sets.resize(std::min(target.uv_sets.size(), base.uv_sets.size()));
    for (std::size_t set = 0; set < target.uv_sets.size(); ++set) {
        if (base.uv_sets[set].empty()) target.uv_sets[set].clear();
    }
    return target;
}

}  // namespace tondo::gltf

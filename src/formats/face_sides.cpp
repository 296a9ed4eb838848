#include "formats/face_sides.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "base/parallel.hpp"
#include "base/stable_hash.hpp"
#include "scene/finite.hpp"
#include "scene/normals.hpp"

namespace tondo {
namespace {

constexpr std::size_t face_grain = 1 << 15;

bool has_two_sided_faces(const Scene& scene, const Primitive& primitive) {
    return primitive.topology == Topology::triangles &&
           (primitive.material == none || scene.materials[primitive.material].double_sided);
}

std::uint64_t hash_of(const Vec3f& point) {
    const auto bits = [](float value) -> std::uint64_t { return std::bit_cast<std::uint32_t>(value + 0.F); };
    return scrambled(scrambled(bits(point.x) << 32 | bits(point.y)) + bits(point.z));
}

/// One triangle, or consecutive ones that lie in a plane. Each directed edge adds a number to `outline`, and its
/// reverse takes that away. So inner edges cancel however a polygon was split, and its back has the negated sum.
struct Patch {
    std::uint64_t outline;
    std::uint32_t first, count;
};

void add_patches(const Primitive& primitive, std::size_t begin, std::size_t end, std::vector<Patch>& patches) {
    const auto edge = [](std::uint64_t a, std::uint64_t b) { return a * std::rotl(b, 32) - b * std::rotl(a, 32); };
    Patch flat{};
    Vec3d flat_area{};
    patches.reserve(end - begin);
    for (auto triangle = static_cast<std::uint32_t>(begin); triangle < end; ++triangle) {
        const std::uint32_t* const corners = &primitive.indices[std::size_t{3} * triangle];
        const auto hash = [&](int corner) { return hash_of(primitive.positions[corners[corner]]); };
        const std::uint64_t a = hash(0);
        const std::uint64_t b = hash(1);
        const std::uint64_t c = hash(2);
        const Patch patch = patches.emplace_back(edge(a, b) + edge(b, c) + edge(c, a), triangle, 1);

        const Vec3d area = area_vector(primitive.positions, corners);
        const double agreement = dot(area, flat_area);
        if (agreement > 0 && agreement * agreement > (1 - 1e-8) * dot(area, area) * dot(flat_area, flat_area)) {
            flat = {flat.outline + patch.outline, flat.first, flat.count + 1};
            continue;
        }
        if (flat.count > 1) patches.push_back(flat);
        flat = patch;
        flat_area = area;
    }
    if (flat.count > 1) patches.push_back(flat);
}

/// Tells at once of nearly every outline that it is not among those added, and can confirm the rest.
class OutlineFilter {
public:
    explicit OutlineFilter(std::size_t count) : words_(std::bit_ceil(count / 4 + 1)) {}

    void add(std::uint64_t outline) { words_[word_of(outline)] |= bits_of(outline); }
    bool may_hold(std::uint64_t outline) const { return (~words_[word_of(outline)] & bits_of(outline)) == 0; }

private:
    std::size_t word_of(std::uint64_t outline) const { return (outline >> 32) & (words_.size() - 1); }
    static std::uint64_t bits_of(std::uint64_t outline) {
        return 1ULL << (outline >> 8 & 63) | 1ULL << (outline >> 14 & 63) | 1ULL << (outline >> 20 & 63);
    }

    std::vector<std::uint64_t> words_;
};

struct PatchRange {
    std::size_t face, begin, end;  ///< `face` is an index into the primitives that are compared.
    std::vector<Patch> patches;
};

/// Leaves only the patches that have another at their back.
void keep_backed_patches(std::vector<PatchRange>& ranges) {
    std::size_t count = 0;
    for (const PatchRange& range : ranges) count += range.patches.size();
    OutlineFilter filter(count);
    for (const PatchRange& range : ranges) {
        for (const Patch& patch : range.patches) filter.add(patch.outline);
    }
    const auto keep = [&](const auto& holds) {
        parallel_for(ranges.size(), [&](std::size_t index) {
            std::erase_if(ranges[index].patches,
                          [&](const Patch& patch) { return patch.outline == 0 || !holds(-patch.outline); });
        });
    };
    keep([&](std::uint64_t outline) { return filter.may_hold(outline); });
    std::vector<std::uint64_t> outlines;
    for (const PatchRange& range : ranges) {
        for (const Patch& patch : range.patches) outlines.push_back(patch.outline);
    }
    std::ranges::sort(outlines);
    keep([&](std::uint64_t outline) { return std::ranges::binary_search(outlines, outline); });
}

/// Whether the two sides of a face could differ. Faces that look the same may as well fight.
bool has_several_looks(const Scene& scene, std::span<Primitive* const> faces) {
    return std::ranges::any_of(faces, [&](const Primitive* face) {
        return face->material != faces.front()->material || !face->colors.empty() ||
               (face->material != none && scene.materials[face->material].base_color_texture);
    });
}

/// The triangles whose flag is `wanted`, with all the vertices.
Primitive with_triangles(Primitive primitive, const std::vector<bool>& flags, bool wanted) {
    const auto keep = [&]<class T>(std::vector<T>& values, std::size_t each) {
        std::size_t at = 0;
        std::erase_if(values, [&](const T&) { return flags[at++ / each] != wanted; });
    };
    keep(primitive.indices, 3);
    for (ScalarProperty& property : primitive.properties) {
        if (property.is_per_element) keep(property.values, 1);
    }
    return primitive;
}

class FaceSeparator {
public:
    explicit FaceSeparator(Scene& scene) : scene_(scene) {}

    /// `meshes` all stand in one place.
    void separate(std::span<const int> meshes) {
        std::vector<Primitive*> faces;
        std::vector<int> owners;
        for (const int mesh : meshes) {
            for (Primitive& primitive : scene_.meshes[mesh].primitives) {
                if (!has_two_sided_faces(scene_, primitive)) continue;
                // Rays must be able to leave glass.
                if (primitive.material != none && scene_.materials[primitive.material].transmission > 0) continue;
                faces.push_back(&primitive);
                owners.push_back(mesh);
            }
        }
        if (!has_several_looks(scene_, faces)) return;

        std::vector<std::pair<int, Primitive>> added;
        for (const auto& [face, is_backed] : backed_triangles(faces)) {
            Primitive& primitive = *faces[face];
            if (std::ranges::count(is_backed, false) > 0) {
                added.emplace_back(owners[face], with_triangles(primitive, is_backed, false));
                primitive = with_triangles(std::move(primitive), is_backed, true);
            }
            primitive.material = one_sided(primitive.material);
        }
        for (auto& [mesh, primitive] : added) scene_.meshes[mesh].primitives.push_back(std::move(primitive));
    }

private:
    /// For each of `faces` that has any, a flag for each triangle.
    static std::map<std::size_t, std::vector<bool>> backed_triangles(std::span<Primitive* const> faces) {
        std::vector<PatchRange> ranges;
        for (std::size_t face = 0; face < faces.size(); ++face) {
            const std::size_t count = faces[face]->indices.size() / 3;
            for (std::size_t begin = 0; begin < count; begin += face_grain) {
                ranges.push_back({face, begin, std::min(begin + face_grain, count)});
            }
        }
        parallel_for(ranges.size(), [&](std::size_t index) {
            auto& [face, begin, end, patches] = ranges[index];
            add_patches(*faces[face], begin, end, patches);
        });
        keep_backed_patches(ranges);

        std::map<std::size_t, std::vector<bool>> flags;
        for (const PatchRange& range : ranges) {
            if (range.patches.empty()) continue;
            std::vector<bool>& is_backed = flags[range.face];
            is_backed.resize(faces[range.face]->indices.size() / 3);
            for (const Patch& patch : range.patches) std::fill_n(is_backed.begin() + patch.first, patch.count, true);
        }
        return flags;
    }

    int one_sided(int material) {
        const auto [entry, is_new] = one_sided_.try_emplace(material, static_cast<int>(scene_.materials.size()));
        if (is_new) {
            scene_.materials.push_back(material == none ? Material() : scene_.materials[material]);
            scene_.materials.back().double_sided = false;
        }
        return entry->second;
    }

    Scene& scene_;
    std::map<int, int> one_sided_;
};

/// Meshes that are drawn once, by siblings with the same transform, are compared together; any other with itself.
std::vector<std::vector<int>> meshes_by_place(const Scene& scene) {
    std::vector<int> uses(scene.meshes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh != none) uses[node.mesh] += node.instances.empty() ? 1 : 2;
    }
    std::vector<std::vector<int>> groups;
    const Node* last = nullptr;
    for (const Node& node : scene.nodes) {
        if (node.mesh == none || uses[node.mesh] != 1) continue;
        const bool is_in_same_place = last != nullptr && scene.animations.empty() && node.parent == last->parent &&
                                      node.translation == last->translation && node.rotation == last->rotation &&
                                      node.scale == last->scale && node.matrix == last->matrix;
        (is_in_same_place ? groups.back() : groups.emplace_back()).push_back(node.mesh);
        last = &node;
    }
    for (int mesh = 0; std::cmp_less(mesh, uses.size()); ++mesh) {
        if (uses[mesh] > 1) groups.push_back({mesh});
    }
    return groups;
}

void wind_as_normals(Primitive& primitive) {
    parallel_ranges(primitive.indices.size() / 3, face_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t triangle = begin; triangle < end; ++triangle) {
            std::uint32_t* const corners = &primitive.indices[3 * triangle];
            const Vec3f sum =
                primitive.normals[corners[0]] + primitive.normals[corners[1]] + primitive.normals[corners[2]];
            if (dot(area_vector(primitive.positions, corners), convert<double>(sum)) < 0)
                std::swap(corners[1], corners[2]);
        }
    });
}

}  // namespace

void separate_coincident_faces(Scene& scene) {
    FaceSeparator separator(scene);
    for (const std::vector<int>& meshes : meshes_by_place(scene)) separator.separate(meshes);
}

void mend_normals(Scene& scene) {
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (primitive.normals.empty()) continue;
            parallel_ranges(primitive.normals.size(), face_grain, [&](std::size_t begin, std::size_t end) {
                for (Vec3f& normal : std::span(primitive.normals).subspan(begin, end - begin)) {
                    if (std::abs(dot(normal, normal) - 1) < 0.05F) continue;
                    normal = is_finite(normal) ? convert<float>(normalize(convert<double>(normal))) : Vec3f{};
                }
            });
            if (has_two_sided_faces(scene, primitive)) wind_as_normals(primitive);
        }
    }
}

}  // namespace tondo

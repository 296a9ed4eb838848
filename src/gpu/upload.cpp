#include "gpu/upload.hpp"

#include <map>

#include "tondo/error.hpp"

namespace tondo::gpu {
namespace {

/// A `Gather` reads four words, wherever it starts.
constexpr std::size_t overread = 3;

class Uploader {
public:
    explicit Uploader(Arena& arena) : arena_(arena) {}

    const Part* parts(std::span<const Part> given) {
        std::vector<Part> copies(given.begin(), given.end());
        std::vector<PartKey> keys;
        for (const Part& part : given) {
            for (const PartKey& key : std::span(part.keys, part.key_count))
                keys.push_back({mesh(key.mesh, part.element_count), key.placement});
        }
        for (const PartKey* next = arena_.upload(keys); Part& part : copies) {
            part.keys = std::exchange(next, next + part.key_count);
            part.material = once(part.material, [&] { return material(*part.material); });
            part.leaves = arena_.upload(part.leaves, part.element_count + overread);
        }
        return arena_.upload(copies);
    }

private:
    /// What many parts share is copied for the first.
    template <class T, class Copy>
    const T* once(const T* original, const Copy& copy) {
        const auto known = copies_.find(original);
        return static_cast<const T*>(known != copies_.end() ? known->second : copies_[original] = copy());
    }

    MeshData mesh(MeshData data, int element_count) {
        const std::span elements(data.elements, element_count);
        data.vertices = once(data.vertices, [&] {
            int last = 0;
            for (const Vec4<std::int32_t>& element : elements) last = max(last, largest(element.xyz()));
            return arena_.upload(data.vertices, last / 4 + data.layout.rows);
        });
        data.elements = once(data.elements, [&] { return arena_.upload(elements); });
        return data;
    }

    const MaterialData* material(MaterialData data) {
        if (data.custom != nullptr)
            throw UsageError("--device cuda cannot run a material's GLSL reflectance; use --device cpu");
        std::vector<Lookup> lookups(data.lookups.begin(), data.lookups.end());
        for (Lookup& lookup : lookups)
            lookup.stack.texels =
                once(lookup.stack.texels, [&] { return arena_.upload(lookup.stack.texels, lookup.stack.word_total); });
        data.lookups = {arena_.upload(lookups), lookups.size()};
        return arena_.upload(&data, 1);
    }

    Arena& arena_;
    std::map<const void*, const void*> copies_;
};

}  // namespace

TraceData upload_scene(const TracedScene& scene, Arena& arena) {
    TraceData data = scene.data();
    data.parts = Uploader(arena).parts(scene.parts());
    data.media = arena.upload(data.media, scene.medium_count());
    data.albedos = {arena.upload(data.albedos.ggx_table, 1), arena.upload(data.albedos.sheen_table, 1),
                    arena.upload(data.albedos.glass_tables, AlbedoTables::glass_slices)};
    const auto [width, height] = data.environment.panorama_size;
    data.environment.panorama = arena.upload(data.environment.panorama, Size{width + 2, height + 2}.area());
    data.environment.levels = nullptr;
    data.sky.quads = arena.upload(data.sky.quads, SkyTable::level_start(data.sky.depth) + 1);
    data.suns = {arena.upload(data.suns), data.suns.size()};
    const std::size_t nodes = 2 * scene.emitters().size() - 1;
    data.tree = {arena.upload(data.tree.nodes, nodes), arena.upload(data.tree.cones, nodes),
                 arena.upload(scene.emitters())};
    data.emitter_leaves = nullptr;
    return data;
}

}  // namespace tondo::gpu

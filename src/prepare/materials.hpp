#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>

#include "prepare/stack_storage.hpp"
#include "tondo/scene.hpp"

namespace tondo {

/// The materials that a scene draws with, and their textures.
class Materials {
public:
    /// A piece of work that may run beside the others.
    struct Job {
        double cost;  ///< A guess, in nanoseconds.
        std::function<void()> run;
    };

    /// Lays out the textures of the `used` materials, and reads only the headers of their images. `none` may be used.
    Materials(const Scene& scene, std::span<const int> used);

    /// Does that again, and keeps the decoded textures whose images have not changed.
    void update(const Scene& scene, std::span<const int> used, std::span<const int> changed_images);
    bool has_all(std::span<const int> used) const;

    /// These decode the images that have not been. They must all have run before anything below is called.
    std::vector<Job> decoding_jobs(const Scene& scene);

    const MaterialData& data(int material) const { return entries_.at(material).data; }
    /// Whether its alpha is 1 everywhere.
    bool is_opaque(int material) const;

private:
    /// What makes one stack's texels differ from another's.
    struct Recipe {
        std::array<int, map_count> images{};
        bool repeats_u = false;
        bool repeats_v = false;
        auto operator<=>(const Recipe&) const = default;
    };
    struct Stack {
        StackStorage storage;
        std::atomic<int> missing_maps;
    };
    struct ImageUse {
        Size size;
        double decode_cost = 0;
        bool may_have_alpha = true;
        bool is_opaque = true;
        std::vector<std::pair<Stack*, Map>> destinations;
    };
    struct Entry {
        MaterialData data;
        std::vector<Lookup> lookups;
        CustomReflectance custom;
        int alpha_image = none;
    };

    void lay_out(const Scene& scene, std::span<const int> used);
    void add_lookups(const Scene& scene, const Material& material, std::span<const Map> maps, Entry& entry);
    Lookup make_lookup(const Material& material, std::span<const Map> maps);
    static Recipe recipe_for(const Material& material, std::span<const Map> maps);
    ImageUse& use_of(const Scene& scene, int image);
    static void decode(const TextureImage& image, ImageUse& use);

    std::map<int, Entry> entries_;
    std::map<Recipe, std::unique_ptr<Stack>> stacks_;
    std::map<Recipe, std::unique_ptr<Stack>> earlier_stacks_;  ///< While it is updated.
    std::map<int, ImageUse> images_;
};

/// `none` gives the default material.
const Material& material_of(const Scene& scene, int index);

}  // namespace tondo

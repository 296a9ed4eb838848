#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "formats/model_file.hpp"
#include "formats/texture_limit.hpp"

namespace tondo {

/// Adds the images that a model names to its scene, each once. One that cannot be used is `none`, with a warning.
class ModelImages {
public:
    ModelImages(const ModelFile& file, AssetFolder& folder, Scene& scene)
        : file_(file), folder_(folder), scene_(scene), limit_(file.options()) {}

    /// Has `name` mean an image that the model holds, and not a file.
    void embed(const std::string& name, const SharedBytes& image) { embedded_.try_emplace(name, image); }

    /// The index into `Scene::images`.
    int find(const std::string& name);

    using Recipe = std::function<Image<std::uint8_t>(std::span<const Image<std::uint8_t>>)>;

    /// An image that `recipe` makes of the RGBA pixels of `sources`, all stretched to one size. `none` stands for a
    /// white one. It is made once for each `purpose` and list of sources.
    int derive(const std::string& purpose, const std::vector<int>& sources, const Recipe& recipe);

private:
    int add(TextureImage image);

    const ModelFile& file_;
    AssetFolder& folder_;
    Scene& scene_;
    TextureLimit limit_;
    std::map<std::string, SharedBytes> embedded_;
    std::map<std::string, int> by_name_;
    std::map<const void*, int> by_bytes_;
    std::map<std::pair<std::string, std::vector<int>>, int> derived_;
};

}  // namespace tondo

#include "formats/gltf/images.hpp"

#include <map>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/gltf/uri.hpp"
#include "formats/model_file.hpp"

namespace tondo::gltf {
namespace {

/// The outcome of reading one of the file's images.
struct Attempt {
    std::string place;
    SharedBytes encoded;
    std::string problem;  ///< Empty if all went well.
};

Attempt read_image(const Document& document, AssetFolder& assets, int index) {
    Attempt attempt{.place = formatted("images[{}]", index)};
    const Json image = document.images[index];
    const std::string_view uri = image["uri"] ? image["uri"].text() : "";
    if (image["bufferView"]) attempt.encoded = document.view(image["bufferView"]).data;
    try {
        if (!uri.empty()) attempt.encoded = read_uri(uri, assets);
        if (!uri.empty() && !is_data_uri(uri)) attempt.place += ' ' + excerpt(uri);
        check_texture_file(attempt.encoded.bytes);
    } catch (const Error& error) {
        attempt.problem = error.what();
    }
    return attempt;
}

/// The index into the file's images of each texture that a material uses, or `none`.
std::map<int, int> sources_of_used_textures(const Document& document, Scene& scene) {
    std::map<int, int> sources;
    const auto add = [&](const Texture& texture) {
        if (!texture || sources.contains(texture.image)) return;
        const Json json = document.textures[texture.image];
        const Json webp = json.extension("EXT_texture_webp")["source"];
        const int source = sources[texture.image] = document.images.index_or_none(webp ? webp : json["source"]);
        if (source != none) return;
        const auto extensions = json["extensions"].members();
        const std::string cause = extensions.empty() ? "it has no image"
                                                     : formatted("its only image needs {}, which is not supported",
                                                                 printable(extensions.front().first));
        scene.warnings.push_back(formatted("textures[{}] is left out: {}", texture.image, cause));
    };
    for (const Material& material : scene.materials) for_each_texture(material, add);
    return sources;
}

}  // namespace

void read_images(const Document& document, AssetFolder& assets, std::string_view model_name, Scene& scene) {
    const std::map<int, int> sources = sources_of_used_textures(document, scene);
    std::vector<bool> is_used(document.images.size());
    for (const auto& [texture, source] : sources) {
        if (source != none) is_used[source] = true;
    }
    std::vector<Attempt> attempts(is_used.size());
    parallel_for(attempts.size(), [&](std::size_t source) {
        if (is_used[source]) attempts[source] = read_image(document, assets, static_cast<int>(source));
    });

    // Images that name the same bytes become one, which is decoded once.
    std::map<std::pair<const void*, std::size_t>, int> image_of_bytes;
    std::vector<int> image_of_source(attempts.size(), none);
    for (std::size_t source = 0; source < attempts.size(); ++source) {
        const auto& [place, encoded, problem] = attempts[source];
        if (!problem.empty()) scene.warnings.push_back(formatted("{} is left out: {}", place, problem));
        if (!is_used[source] || !problem.empty()) continue;
        const auto [entry, is_new] = image_of_bytes.try_emplace({encoded.bytes.data(), encoded.bytes.size()},
                                                                static_cast<int>(scene.images.size()));
        if (is_new) scene.images.push_back({.name = formatted("{}: {}", model_name, place), .encoded = encoded});
        image_of_source[source] = entry->second;
    }

    const auto point_at_image = [&](Texture& texture) {
        const int source = texture ? sources.at(texture.image) : none;
        texture.image = source == none ? none : image_of_source[source];
    };
    for (Material& material : scene.materials) {
        const bool names_emission = static_cast<bool>(material.emission_texture);
        for_each_texture(material, point_at_image);
        // The factor is meant for the map, which is mostly black.
        if (names_emission && !material.emission_texture) material.emission = {};
    }
}

}  // namespace tondo::gltf

#include "formats/model_images.hpp"

#include <algorithm>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "formats/text.hpp"
#include "image/decode.hpp"

namespace tondo {
namespace {

/// By the nearest pixel.
Image<std::uint8_t> stretched(Image<std::uint8_t> image, Size size) {
    if (image.size == size) return image;
    Image<std::uint8_t> result(size, 4);
    const auto nearest = [](int at, int from, int to) {
        return static_cast<int>((2 * std::int64_t{at} + 1) * from / (2 * to));
    };
    for (int y = 0; y < size.height; ++y) {
        const int row = nearest(y, image.size.height, size.height);
        for (int x = 0; x < size.width; ++x) {
            std::copy_n(image.at(nearest(x, image.size.width, size.width), row), 4, result.at(x, y));
        }
    }
    return result;
}

Image<std::uint8_t> pixels_of(const Scene& scene, int index) {
    if (index == none) {
        Image<std::uint8_t> white({1, 1}, 4);
        std::ranges::fill(white.values, UINT8_MAX);
        return white;
    }
    const TextureImage& image = scene.images[index];
    if (image.encoded.bytes.empty()) return image.pixels;
    return within(image.name, [&] { return decode_image(image.encoded.bytes); });
}

}  // namespace

int ModelImages::add(TextureImage image) {
    scene_.images.push_back(std::move(image));
    return static_cast<int>(scene_.images.size() - 1);
}

int ModelImages::find(const std::string& name) {
    const auto [entry, is_new] = by_name_.try_emplace(name, none);
    if (!is_new) return entry->second;
    SharedBytes image;
    try {
        const auto embedded = embedded_.find(name);
        image = embedded != embedded_.end() ? embedded->second : folder_.read(name);
        check_texture_file(image.bytes);
    } catch (const Error& error) {
        scene_.warnings.push_back(formatted("texture {} is left out: {}", excerpt(name), error.what()));
        return none;
    }
    int& index = by_bytes_.try_emplace(image.bytes.data(), none).first->second;
    if (index == none) index = add({formatted("{}: texture {}", file_.name(), excerpt(name)), image});
    return entry->second = index;
}

int ModelImages::derive(const std::string& purpose, const std::vector<int>& sources, const Recipe& recipe) {
    const auto [entry, is_new] = derived_.try_emplace({purpose, sources}, none);
    if (!is_new) return entry->second;

    Size size{1, 1};
    std::string name = file_.name();
    for (const int source : sources) {
        if (source == none) continue;
        const Size own = size_of(scene_.images[source]);
        size = {std::max(size.width, own.width), std::max(size.height, own.height)};
        name = scene_.images[source].name;
    }
    for (std::size_t count = 0; count < sources.size(); ++count) limit_.add(size);

    std::vector<Image<std::uint8_t>> inputs(sources.size());
    parallel_for(inputs.size(), [&](std::size_t at) { inputs[at] = stretched(pixels_of(scene_, sources[at]), size); });
    return entry->second = add({.name = name, .pixels = recipe(inputs)});
}

}  // namespace tondo

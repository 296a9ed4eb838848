#include "trace/shares.hpp"

#include <algorithm>

#include "base/fail.hpp"

namespace tondo {
namespace {

std::vector<Image<float>*> images_in(Radiance& radiance) {
    std::vector<Image<float>*> images{&radiance.color, &radiance.sky, &radiance.albedo, &radiance.normal};
    for (Image<float>& image : radiance.light_paths) images.push_back(&image);
    std::erase_if(images, [](const Image<float>* image) { return image->empty(); });
    return images;
}

std::vector<int> rows_in(const Share& share, int height) {
    std::vector<int> rows;
    for (int y = 0; y < height; ++y) {
        if (share.has_row(y)) rows.push_back(y);
    }
    return rows;
}

}  // namespace

std::vector<Image<float>> cut_share(Radiance radiance, const Share& share) {
    const auto [width, height] = radiance.color.size;
    const std::vector<int> rows = rows_in(share, height);
    std::vector<Image<float>> parts;
    for (const Image<float>* const image : images_in(radiance)) {
        Image<float>& part = parts.emplace_back(Size{width, static_cast<int>(rows.size())}, image->channels);
        for (int row = 0; row < part.size.height; ++row)
            std::copy_n(image->at(0, rows[row]), width * part.channels, part.at(0, row));
    }
    return parts;
}

void join_shares(std::span<const std::vector<Image<float>>> shares, Radiance& whole) {
    const auto [width, height] = whole.color.size;
    const std::vector<Image<float>*> images = images_in(whole);
    for (int index = 0; index < std::ssize(shares); ++index) {
        const std::vector<int> rows = rows_in({index, static_cast<int>(shares.size())}, height);
        const auto fits = [&](const Image<float>& part, const Image<float>* image) {
            return part.size == Size{width, static_cast<int>(rows.size())} && part.channels == image->channels;
        };
        if (!std::ranges::equal(shares[index], images, fits)) fail("share {} was sampled with other options", index);
        for (std::size_t image = 0; image < images.size(); ++image) {
            const Image<float>& part = shares[index][image];
            for (int row = 0; row < part.size.height; ++row)
                std::copy_n(part.at(0, row), width * part.channels, images[image]->at(0, rows[row]));
        }
    }
}

}  // namespace tondo

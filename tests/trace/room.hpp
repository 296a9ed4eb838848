#pragma once

#include "trace/traced_stage.hpp"

namespace tondo::test {

inline Primitive exact_sphere(float radius) {
    Primitive sphere = make_sphere(radius, 24);
    sphere.exact = ExactSphere{radius};
    return sphere;
}

/// A floor from -1 to 1 with a red wall and a white one, seen from above their open corner.
struct Room : TracedStage {
    Camera camera = Camera::look_at({1.6, 1.8, 2.4}, {0, 0.3, 0}, Perspective{40});

    Room() {
        darken();
        options.size = {32, 32};
        options.bounces = 6;
        add(make_plane({2, 2}), matte(0.7F));
        add(make_plane({2, 2}), matte(0.6F), at(0, 1, -1) * upright(0));
        add(make_plane({2, 2}), {.base_color = {0.7F, 0.1F, 0.1F, 1}, .specular_strength = 0},
            at(-1, 1, 0) * Transform::rotation({0, 0, 1}, -90));
    }

    static Transform overhead() { return Transform::look_at({0.3, 1.9, 0.2}, {}, {0, 0, 1}); }
    void add_area_light() { add(Light{.type = LightType::area, .intensity = 5, .size = {0.7, 0.7}}, overhead()); }

    Frame render_in(Mode mode, std::optional<int> samples) {
        options.mode = mode;
        options.spp = samples;
        return render(camera);
    }
};

/// The mean of each colour in each of 4 by 4 regions.
inline std::vector<double> region_means(const Image<float>& image) {
    std::vector<double> means(48);
    for (int y = 0; y < image.size.height; ++y) {
        for (int x = 0; x < image.size.width; ++x) {
            for (int channel = 0; channel < 3; ++channel)
                means[(4 * y / image.size.height * 4 + 4 * x / image.size.width) * 3 + channel] +=
                    16.0 * image.at(x, y)[channel] / static_cast<double>(image.size.area());
        }
    }
    return means;
}

/// The largest relative difference by region. Regions far darker than the picture count as if they were not.
inline double worst_region(const Image<float>& image, const Image<float>& reference) {
    const std::vector<double> found = region_means(image);
    const std::vector<double> expected = region_means(reference);
    double worst = 0;
    for (std::size_t index = 0; index < found.size(); ++index) {
        const double error = std::abs(found[index] - expected[index]) /
                             std::max(expected[index], 0.3 * mean_of(reference, static_cast<int>(index % 3)));
        if (!(error <= worst)) worst = error;
    }
    return worst;
}

}  // namespace tondo::test

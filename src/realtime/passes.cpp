#include "realtime/passes.hpp"

namespace tondo {
namespace {

class PixelWriter {
public:
    PixelWriter(Size size, const PassPoints& points)
        : lanes_(points.lanes & bits_of(points.pixels.x < size.width && points.pixels.y < size.height)) {
        store(indices_.data(), points.pixels.y * size.width + points.pixels.x);
    }

    /// `make()` gives the channels, and is called only if the image is wanted.
    template <class T, class Make>
    void write(Image<T>& image, const Make& make) const {
        if (image.empty()) return;
        const auto channels = make();
        for (std::size_t channel = 0; channel < channels.size(); ++channel) {
            std::array<T, twin_lane_count> values;
            store(values.data(), channels[channel]);
            for_each_lane(lanes_,
                          [&](int lane) { image.values[indices_[lane] * channels.size() + channel] = values[lane]; });
        }
    }

private:
    LaneBits lanes_;
    std::array<std::int32_t, twin_lane_count> indices_;
};

std::array<TwinFloats, 3> channels_of(const Vec3<TwinFloats>& v) { return {v.x, v.y, v.z}; }

}  // namespace

void clear_passes(const SceneView& seen, const Tile& tile, Frame& frame) {
    const Vec2<int> corner = tile.corner - seen.grid.picture().corner;
    for_each_geometric_pass(frame, [&](Pass /*pass*/, auto& image, int channels) {
        if (image.empty()) return;
        for (int row = 0; row < tile.size.height; ++row)
            std::fill_n(image.at(corner.x, corner.y + row), tile.size.width * channels, 0);
    });
}

void write_pass_points(const View& view, const PassPoints& points, const ScreenOcclusion* occlusion, Frame& frame) {
    const auto unit = static_cast<float>(view.space.unit);
    const Affine to_world(view.space.to_world());
    const SurfacePoint<TwinFloats>& surface = points.surface;
    const MaterialPoint<TwinFloats>& material = points.material;
    const TwinFloats depth = dot(surface.position, spread<TwinFloats>(convert<float>(view.forward)));
    const PixelWriter pixels(view.size, points);
    pixels.write(frame.depth, [&] { return std::array{depth * unit}; });
    pixels.write(frame.distance, [&] {
        return std::array{(view.is_orthographic ? depth : sqrt(dot(surface.position, surface.position))) * unit};
    });
    pixels.write(frame.position, [&] { return channels_of(to_world.point(surface.position)); });
    pixels.write(frame.normal, [&] { return channels_of(material.normal); });
    pixels.write(frame.camera_normal, [&] {
        const auto along = [&](const Vec3d& axis) {
            return dot(material.normal, spread<TwinFloats>(convert<float>(axis)));
        };
        return std::array{along(view.right), along(view.up), along(-view.forward)};
    });
    pixels.write(frame.albedo, [&] { return channels_of(material.base_color); });
    pixels.write(frame.roughness, [&] { return std::array{material.roughness}; });
    pixels.write(frame.metallic, [&] { return std::array{material.metallic}; });
    pixels.write(frame.emission, [&] { return channels_of(material.emission); });
    pixels.write(frame.occlusion, [&] {
        return std::array{min(material.occlusion, occlusion != nullptr ? occlusion->at(surface.position) : 1)};
    });
    pixels.write(frame.uv, [&] { return channels_of({surface.uv_sets[0].uv.x, surface.uv_sets[0].uv.y, 0}); });
    pixels.write(frame.id, [&] { return std::array{Twin<VectorOf<std::uint32_t>>(points.object)}; });
}

void write_passes(const SceneView& seen, const DrawView& draw, const Batch& batch, const ScreenOcclusion* occlusion,
                  BatchPoints& points, Frame& frame) {
    SurfaceNeeds needs = draw.needs;
    needs.uv_sets |= 1;
    points.find_surfaces(draw, needs, batch);
    const std::array of_material{&frame.normal,   &frame.camera_normal, &frame.albedo,   &frame.roughness,
                                 &frame.metallic, &frame.emission,      &frame.occlusion};
    if (!std::ranges::all_of(of_material, &Image<float>::empty)) points.find_materials(draw, batch.vectors());

    for (int vector = 0; vector < batch.vectors(); ++vector) {
        const Vec2<TwinFloats> pixel = batch.pixels_at(vector);
        const Vec2<int> corner = seen.grid.picture().corner;
        write_pass_points(seen.view,
                          {{round_to_int(pixel.x) - corner.x, round_to_int(pixel.y) - corner.y},
                           ~LaneBits{0},
                           draw.draw->object,
                           points.surfaces[vector],
                           points.materials[vector]},
                          occlusion, frame);
    }
}

}  // namespace tondo

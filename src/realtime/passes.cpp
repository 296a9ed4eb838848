#include "realtime/passes.hpp"

namespace tondo {
namespace {

/// The pixels of one vector of a batch.
class PixelWriter {
public:
    PixelWriter(const SceneView& seen, const Batch& batch, int vector) {
        const auto [corner, size] = seen.grid.picture();
        const Vec2<TwinFloats> pixel = batch.pixels_at(vector);
        const TwinInts x = round_to_int(pixel.x) - corner.x;
        const TwinInts y = round_to_int(pixel.y) - corner.y;
        lanes_ = bits_of(x < size.width && y < size.height);
        store(indices_.data(), y * size.width + x);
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

void write_passes(const SceneView& seen, const DrawView& draw, const Batch& batch, const ScreenOcclusion* occlusion,
                  BatchPoints& points, Frame& frame) {
    SurfaceNeeds needs = draw.needs;
    needs.uv_sets |= 1;
    points.find_surfaces(draw, needs, batch);
    const std::array of_material{&frame.normal,   &frame.camera_normal, &frame.albedo,   &frame.roughness,
                                 &frame.metallic, &frame.emission,      &frame.occlusion};
    if (!std::ranges::all_of(of_material, &Image<float>::empty)) points.find_materials(draw, batch.vectors());

    const View& view = seen.view;
    const auto unit = static_cast<float>(view.space.unit);
    const Affine to_world(view.space.to_world());
    for (int vector = 0; vector < batch.vectors(); ++vector) {
        const SurfacePoint<TwinFloats>& surface = points.surfaces[vector];
        const MaterialPoint<TwinFloats>& material = points.materials[vector];
        const TwinFloats depth = dot(surface.position, spread<TwinFloats>(convert<float>(view.forward)));
        const PixelWriter pixels(seen, batch, vector);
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
        pixels.write(frame.id, [&] { return std::array{Twin<VectorOf<std::uint32_t>>(draw.draw->object)}; });
    }
}

}  // namespace tondo

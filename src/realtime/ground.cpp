#include "realtime/ground.hpp"

#include "base/parallel.hpp"
#include "image/resample.hpp"
#include "raster/scene_bins.hpp"
#include "realtime/locate.hpp"
#include "realtime/visibility.hpp"

namespace tondo {
namespace {

constexpr int side = 512;

/// Sums, over lights, the irradiance that each would give the floor and what the scene takes of that.
class ShadowPainter {
public:
    ShadowPainter(const PreparedScene& scene, const Transform& world_from_ground, double height)
        : scene_(scene), view_({}, {side, side}, scene.bounds()), height_(height), workers_(thread_count()) {
        view_.space = {world_from_ground.origin, length(world_from_ground.x)};
        ground_from_space_ = view_.space.from(world_from_ground).inverse();
    }

    const ShadingSpace& space() const { return view_.space; }
    const Transform& ground_from_space() const { return ground_from_space_; }

    /// `light` is homogeneous, in the ground's frame. `irradiance(position)` takes a position in `space()`.
    template <class Irradiance>
    void paint(const Vec3d& light, bool is_distant, int samples, const Irradiance& irradiance, Image<float>& blocked,
               Image<float>* total) {
        // From the light, through each point, onto the floor.
        Transform cast{{light.z, 0, 0}, {0, light.z, 0}, {-light.x, -light.y, -1}, {0, 0, light.z}};
        if (is_distant)
            cast = {{1, 0, 0}, {0, 1, 0}, {-light.x / light.z, -light.y / light.z, -0.25 / height_}, {0, 0, 0.5}};
        view_.is_orthographic = is_distant;
        view_.projection = Transform{.x = {side / 2.0, 0, 0}, .y = {0, side / 2.0, 0}} * cast * ground_from_space_;

        const SceneView seen(scene_, view_, samples);
        bin_scene(scene_, view_, seen.grid, {.is_for_shadows = true}, bins_);
        const Affine space_from_pixel(ground_from_space_.inverse() * Transform::scaling(2.0 / side));
        parallel_for(seen.grid.tile_count(), [&](std::size_t index, int worker) {
            Visibility& visibility = workers_[worker];
            visibility.draw(seen, bins_, static_cast<int>(index), shadow_alpha_cutoff);
            if (visibility.is_empty() && total == nullptr) return;
            const Tile tile = seen.grid.tile(static_cast<int>(index));
            tile.for_each_block([&](int block) {
                const Vec2<Floats> pixel = pixel_centers(tile, block);
                const Floats light_here = irradiance(space_from_pixel.point<Floats>({pixel.x, pixel.y, 0}));
                Floats covered = 0;
                for (int sample = 0; sample < samples && !visibility.is_empty(); ++sample) {
                    covered += select(visibility.depth(block, sample) > 0, Floats(1.F / to_float(samples)), Floats(0));
                }
                const Vec2<int> at = tile.corner + side / 2 + Tile::offset_of(block);
                add_block(blocked, at, light_here * covered);
                if (total != nullptr) add_block(*total, at, light_here);
            });
        });
    }

private:
    static void add_block(Image<float>& image, const Vec2<int>& at, Floats values) {
        const LaneArray<float> lanes = values;
        for (int row = 0; row < block_height; ++row) {
            for (int column = 0; column < block_width; ++column)
                *image.at(at.x + column, at.y + row) += lanes[row * block_width + column];
        }
    }

    const PreparedScene& scene_;
    View view_;
    Transform ground_from_space_;
    double height_;
    Bins bins_;
    std::vector<Visibility> workers_;
};

Image<float> filled(float value) {
    Image<float> image({side, side}, 1);
    std::ranges::fill(image.values, value);
    return image;
}

template <Lane Float>
Float ease(Float value) {
    const Float t = saturate(value);
    return t * t * (3 - 2 * t);
}

/// Hides the edges of the sky's separate shadows. They lie farthest apart where the shadow is faint.
void blend_bands(Image<float>& blocked, float irradiance) {
    const auto blurred = [&](int factor) {
        return resample(resample(resample(blocked, {side / factor, side / factor}), {side / 2, side / 2}),
                        {side, side});
    };
    const Image<float> narrow = blurred(3);
    const Image<float> wide = blurred(20);
    for (std::size_t texel = 0; texel < blocked.values.size(); ++texel) {
        const float contact = (narrow.values[texel] - 0.7F * wide.values[texel]) / (0.25F * irradiance);
        blocked.values[texel] = mix(wide.values[texel], narrow.values[texel], ease(contact));
    }
}

}  // namespace

Ground::Ground(const Bounds& bounds, Axis up) {
    const Transform turn = rotation_between(Axis::z, up);
    const Vec3d size = absolute(turn.inverse().vector(bounds.size()));
    const double radius = std::max(1.3 * std::hypot(size.x, size.y) / 2 + 1.2 * size.z, 1e-30);
    world_from_ground_ =
        Transform::translation(bounds.center() - turn.z * (size.z / 2)) * turn * Transform::scaling(radius);
    footprint_ = Vec2d{size.x, size.y} / (2 * radius);
    height_ = std::max(size.z / radius, 1e-6);
}

Ground::Seen Ground::seen(const PreparedScene& scene, const View& view) {
    if (shadow_.empty()) draw_shadow(scene);
    return {*this, view};
}

void Ground::draw_shadow(const PreparedScene& scene) {
    const Transform turn{normalize(world_from_ground_.x), normalize(world_from_ground_.y),
                         normalize(world_from_ground_.z)};
    ShadowPainter painter(scene, world_from_ground_, height_);
    // Each direction costs a pass over the triangles, so a large scene gets half as many.
    const SplitSky sky = split_sky(scene.environment().data(), scene.environment().sky_table(), turn,
                                   scene.groups().size() * lane_count < 2048 ? 7 : 6);
    Image<float> blocked = filled(0);
    for (const Vec3f& direction : sky.directions) {
        painter.paint(
            convert<double>(direction), true, 1,
            [&](const auto& /*position*/) {
                return Floats(sky.irradiance / static_cast<float>(sky.directions.size()));
            },
            blocked, nullptr);
    }
    blend_bands(blocked, sky.irradiance);

    Image<float> total = filled(sky.irradiance);
    for (const PlacedLight& placed : scene.lights()) {
        const LightData light = placed.in(painter.space());
        const bool is_distant = light.type == LightType::directional;
        const Vec3d place =
            painter.ground_from_space().vector(convert<double>(is_distant ? light.backward : light.position));
        if (place.z <= 1e-3) continue;
        const auto irradiance = [&](const Vec3<Floats>& position) {
            const Incidence<Floats> incidence = incidence_at(light, position);
            return incidence.falloff * luminance(light.intensity) *
                   dot(incidence.to_light, spread<Floats>(convert<float>(turn.z)));
        };
        painter.paint(place, is_distant, 4, irradiance, blocked, &total);
    }

    shadow_ = filled(0);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const float outwards = std::hypot(to_float(x - side / 2), to_float(y - side / 2)) / (side / 2.F - 4);
            *shadow_.at(x, y) = saturate(*blocked.at(x, y) / *total.at(x, y)) * ease((1 - outwards) / 0.45F);
        }
    }
}

double Ground::reach(const Vec3d& direction, const Vec3d& origin) const {
    const double margin = 0.15 * height_ + 0.1 * std::max(footprint_.x, footprint_.y);
    return dot(direction, world_from_ground_.origin - origin) +
           std::hypot(dot(direction, world_from_ground_.x) * (footprint_.x + margin),
                      dot(direction, world_from_ground_.y) * (footprint_.y + margin));
}

Ground::Seen::Seen(const Ground& ground, const View& view) : shadow_(ground.shadow_), size_(view.size) {
    const Transform from_view = view.space.from(ground.world_from_ground_).inverse();
    const Transform from_pixel = from_view * view.projection.inverse();
    origin_ = Affine(view.is_orthographic ? Transform{from_pixel.x, from_pixel.y, from_pixel.origin}
                                          : Transform{{}, {}, from_view.origin});
    direction_ = Affine(view.is_orthographic ? Transform{{}, {}, from_pixel.z} : from_pixel);
}

Floats Ground::Seen::shadow_at(const Vec2<Floats>& pixel) const {
    const Vec3<Floats> origin = origin_.vector<Floats>({pixel.x, pixel.y, 1});
    const Vec3<Floats> direction = direction_.vector<Floats>({pixel.x, pixel.y, 1});
    const Vec3<Floats> hit = origin - direction * (origin.z / direction.z);
    const Mask is_on_floor = origin.z > 0 && direction.z < 0 && abs(hit.x) < 1 && abs(hit.y) < 1;
    if (!any(is_on_floor)) return 0;

    const Floats x = clamp((hit.x + 1) * (side / 2.F), 0, side - 4);
    const Floats y = clamp((hit.y + 1) * (side / 2.F), 0, side - 4);
    const Gather<Ints> corner(to_int(y) * side + to_int(x));
    const auto in_row = [&](int row) {
        const Vec4<Floats> texels = corner.floats(shadow_.at(0, row));
        return mix(texels.x, texels.y, x - floor(x));
    };
    const auto inside = [](Floats place, int count) {
        const Floats from_start = place + to_float(count / 2);
        return ease((min(from_start, to_float(count - 1) - from_start) - 0.5F) / (0.2F * to_float(count)));
    };
    return select(
        is_on_floor,
        mix(in_row(0), in_row(1), y - floor(y)) * inside(pixel.x, size_.width) * inside(pixel.y, size_.height),
        Floats(0));
}

}  // namespace tondo

#include "tondo/bake.hpp"

#include <atomic>

#include "base/fail.hpp"
#include "base/parallel.hpp"
#include "jobs/uv_layout.hpp"
#include "math/columns.hpp"
#include "render/staging.hpp"
#include "scene/validate.hpp"
#include "trace/rays.hpp"
#include "trace/vertex.hpp"

namespace tondo {
namespace {

const Options unlit_by_anything{.env = EnvironmentPreset::none};

PreparedScene prepare(const Scene& scene) {
    return {scene, std::array{pose_scene(scene, std::nullopt)}, unlit_by_anything};
}

/// Gives every primitive a flat normal map, so that it gets the tangents that it will be drawn with.
Scene with_tangents(Scene scene) {
    Image<std::uint8_t> flat({1, 1}, 4);
    flat.values = {128, 128, 255, 255};
    scene.images = {{.pixels = std::move(flat)}};
    scene.materials = {{.normal_texture = {.image = 0}}};
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) primitive.material = 0;
    }
    return scene;
}

class Baker {
public:
    Baker(const PreparedScene& coarse, const PreparedScene& fine, const BakeOptions& options)
        : coarse_(coarse),
          fine_(fine),
          rays_(fine_),
          space_(options.space),
          reach_(
              static_cast<float>(options.distance.value_or(length(coarse.bounds().size()) / 20) / fine_.space().unit)) {
        for (const Draw& draw : coarse.draws())
            placements_.push_back(Placement::of(fine_.space().from(draw.world_from_mesh), draw.is_mirrored));
    }

    /// Up to a twin of texels. Returns how many found nothing.
    int bake(std::span<const UvTexel> texels, Image<float>& normals) const {
        std::array<SurfacePoint<float>, twin_lane_count> surfaces;
        std::array<Vec3f, twin_lane_count> found{};
        std::array<float, twin_lane_count> nearest{};
        nearest.fill(endless);
        for (std::size_t lane = 0; lane < texels.size(); ++lane) surfaces[lane] = coarse_surface(texels[lane]);

        for (const float way : {1.F, -1.F}) {
            Columns<Ray> list(twin_lane_count);
            for (const SurfacePoint<float>& surface : std::span(surfaces).first(texels.size())) {
                // It starts a little behind, so that a surface in the very same place is found.
                list.push({surface.position - surface.normal * (way * 1e-3F * reach_),
                           0,
                           surface.normal * way,
                           reach_,
                           0,
                           {}});
            }
            Ray<TwinFloats> rays;
            list.load(0, list.size(), rays);
            const Hit<TwinFloats> hits = rays_.hits(rays, bits_of(first_twin_lanes(list.size())), 0, 0);
            for_each_lane(bits_of(hits.part != none), [&](int lane) {
                const Hit<float> hit = lane_of<Hit>(hits, lane);
                const Vec3f normal = fine_normal(lane_of<Ray>(rays, lane), hit);
                if (hit.distance < nearest[lane] && dot(normal, surfaces[lane].normal) > 0)
                    std::tie(nearest[lane], found[lane]) = std::pair(hit.distance, normal);
            });
        }

        int misses = 0;
        for (std::size_t lane = 0; lane < texels.size(); ++lane) {
            misses += nearest[lane] == endless ? 1 : 0;
            const Vec3f normal = encode(nearest[lane] == endless ? surfaces[lane].normal : found[lane], surfaces[lane]);
            std::memcpy(normals.at(texels[lane].place.x, texels[lane].place.y), &normal, sizeof normal);
        }
        return misses;
    }

private:
    SurfacePoint<float> coarse_surface(const UvTexel& texel) const {
        const int index = coarse_.draw_of(texel.element);
        const Draw& draw = coarse_.draws()[index];
        const MeshData mesh = draw.geometry->mesh();
        const Triangle<float> triangle(mesh, texel.element - draw.first_element);
        SurfacePoint<float> surface{};
        interpolate_surface(mesh.layout, placements_[index], {.tangent = true}, triangle, triangle.row(0),
                            {texel.weights, {}, {}}, 1.F, surface);
        return surface;
    }

    /// With its own normal map, on the front.
    Vec3f fine_normal(const Ray<float>& ray, const Hit<float>& hit) const {
        const Part& part = fine_.parts()[hit.part];
        SurfacePoint<float> surface;
        Vertex<float> vertex;
        find_surface(fine_.data(), part, 0, ray, hit, surface, vertex);
        evaluate_material<float>(*part.material, {&surface, 1}, part.needs.tangent, &vertex.material);
        return vertex.material.normal * surface.side;
    }

    /// Undoes what shading will do, whose frame need not be orthogonal.
    Vec3f encode(const Vec3f& normal, const SurfacePoint<float>& surface) const {
        const auto axis = [&](const Vec3f& local) {
            return convert<double>(space_ == NormalSpace::object ? surface.normal_from_mesh->vector(local)
                                                                 : detail::from_tangent_space(surface, local));
        };
        const Vec3d local = normalize(
            Transform{axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})}.inverse().vector(convert<double>(normal)));
        return length(local) > 0.5 ? convert<float>(local) : Vec3f{0, 0, 1};
    }

    const PreparedScene& coarse_;
    TracedScene fine_;
    Rays rays_;
    NormalSpace space_;
    float reach_;
    std::vector<Placement> placements_;
};

/// Gives each texel of zeros the mean of its neighbours that have a normal.
void grow_islands(Image<float>& normals) {
    const Image<float> before = normals;
    const auto [width, height] = normals.size;
    const auto at = [&](int x, int y) { return Vec3f{before.at(x, y)[0], before.at(x, y)[1], before.at(x, y)[2]}; };
    parallel_for(height, [&](std::size_t row) {
        for (int x = 0, y = static_cast<int>(row); x < width; ++x) {
            if (at(x, y) != Vec3f{}) continue;
            const Vec3f mean = normalize(at(max(x - 1, 0), y) + at(min(x + 1, width - 1), y) + at(x, max(y - 1, 0)) +
                                         at(x, min(y + 1, height - 1)));
            std::memcpy(normals.at(x, y), &mean, sizeof mean);
        }
    });
}

}  // namespace

BakedMap bake_normals(Scene coarse, Scene fine, const BakeOptions& options) {
    validate(Options{.size = options.size});
    if (options.distance && !(*options.distance > 0 && *options.distance < 1e18))
        throw UsageError("the distance must be above 0");
    if (options.margin < 0 || options.margin > 256) throw UsageError("the margin must be from 0 to 256");
    validate(coarse);
    validate(fine);
    const PreparedScene low = prepare(with_tangents(std::move(coarse)));
    const PreparedScene high = prepare(stage(std::move(fine), unlit_by_anything));
    const Baker baker(low, high, options);

    BakedMap map{{options.size, 3}};
    std::ranges::fill(map.normals.values, 0);
    std::atomic<std::size_t> covered = 0;
    std::atomic<std::size_t> missed = 0;
    for_each_uv_tile(low, options.size, [&](std::span<const UvTexel> texels) {
        covered += texels.size();
        for (std::size_t first = 0; first < texels.size(); first += twin_lane_count) {
            missed += baker.bake(texels.subspan(first, std::min<std::size_t>(twin_lane_count, texels.size() - first)),
                                 map.normals);
        }
    });
    if (covered == 0) fail("the coarse model has no triangles with UVs in the unit square");
    map.covered = static_cast<double>(covered) / static_cast<double>(options.size.area());
    map.missed = static_cast<double>(missed) / static_cast<double>(covered);

    for (int ring = 0; ring < options.margin; ++ring) grow_islands(map.normals);
    for (auto xyz = map.normals.values.begin(); xyz != map.normals.values.end(); xyz += 3) {
        if (xyz[0] == 0 && xyz[1] == 0 && xyz[2] == 0) xyz[2] = 1;
    }
    return map;
}

}  // namespace tondo

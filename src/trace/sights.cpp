#include "trace/sights.hpp"

#include "base/parallel.hpp"
#include "math/columns.hpp"

namespace tondo {

void for_each_sight(const TracedScene& scene, const Rays& rays, const View& view, const SightVisitor& visit) {
    const LensKey lens = make_lens_key(view, scene.space(), scene.bounds(), 0, 1);
    const Affine to_view(view.space.from(scene.space().to_world()));
    parallel_for(view.size.height, [&](std::size_t row) {
        for (int first = 0; first < view.size.width; first += twin_lane_count) {
            const Vec2<TwinInts> pixels{twin_lane_indices() + first, row};
            const Vec3<TwinFloats> place{to_float(pixels.x - view.center_pixel().x),
                                         to_float(pixels.y - view.center_pixel().y), 1};
            const Ray<TwinFloats> ray{
                lens.origin.vector(place), 0, unit(lens.direction.vector(place)), endless, 0.5F, {0, 0}};
            const Hit<TwinFloats> hits = rays.first_hits(ray, bits_of(pixels.x < view.size.width));
            for (LaneBits left = bits_of(hits.part != none); left != 0;) {
                // Lanes that see another part copy one that sees this.
                const Hit<float> lead = lane_of<Hit>(hits, std::countr_zero(left));
                const TwinMask lanes = as_mask(hits.part == lead.part);
                left &= ~bits_of(lanes);
                Part part = scene.parts()[lead.part];
                part.needs.uv_sets |= 1;
                const Hit<TwinFloats> hit{lead.part,
                                          select(lanes, hits.element, TwinInts(lead.element)),
                                          {select(lanes, hits.weights.x, TwinFloats(lead.weights.x)),
                                           select(lanes, hits.weights.y, TwinFloats(lead.weights.y))},
                                          hits.distance};
                SurfacePoint<TwinFloats> surface;
                Vertex<TwinFloats> vertex;
                find_surface(scene.data(), part, segment_at(part, 0.5F), ray, hit, surface, vertex);
                evaluate_material<TwinFloats>(*part.material, {&surface, 1}, part.needs.tangent, &vertex.material);
                surface.position = to_view.point(surface.position);
                visit(pixels, bits_of(lanes), part.object, surface, vertex.material);
            }
        }
    });
}

}  // namespace tondo

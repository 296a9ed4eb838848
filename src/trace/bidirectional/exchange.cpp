#include "trace/bidirectional/exchange.hpp"

namespace tondo {

Scattering<TwinFloats> scatter_at(const TraceData& scene, const MaterialData& material,
                                  const Junction<TwinFloats>& junction, const Vec3<TwinFloats>& to_eye,
                                  const Vec3<TwinFloats>& to_light) {
    Vertex<TwinFloats> vertex;
    copy_vertex(vertex, junction.vertex, material.features);
    const TwinFloats side = copysign(TwinFloats(1), dot(vertex.normal, to_eye));
    vertex.normal = vertex.normal * side;
    vertex.material.normal = vertex.material.normal * side;
    if (material.features.has(Feature::clearcoat))
        vertex.material.extra.coat_normal = vertex.material.extra.coat_normal * side;
    const TwinFloats eta =
        material.features.has(Feature::solid_glass) ? select(side > 0, junction.eta, 1 / junction.eta) : 1;

    Outlook<TwinFloats> outlook;
    outlook.find(scene, material, vertex, to_eye, eta);
    const Scattering<TwinFloats> scattered = scatter(outlook.surface, outlook.odds, to_light, TwinMask(false));
    const TwinFloats agrees =
        select(dot(vertex.normal, to_light) * dot(outlook.surface.normal, to_light) > 0, TwinFloats(1), TwinFloats(0));
    return {scattered.diffuse * agrees, scattered.specular * agrees, scattered.density * agrees};
}

Scattering<TwinFloats> send_from(const TraceData& scene, const MaterialData& material,
                                 const Junction<TwinFloats>& junction, const Vec3<TwinFloats>& to_eye,
                                 const Vec3<TwinFloats>& to_light) {
    const Scattering<TwinFloats> scattered = scatter_at(scene, material, junction, to_eye, to_light);
    const Vec3<TwinFloats>& normal = junction.vertex.normal;
    const TwinFloats slant = abs(dot(normal, to_eye)) / max(abs(dot(normal, to_light)), 1e-6F);
    return {scattered.diffuse * slant, scattered.specular * slant, scattered.density};
}

TwinMask has_rough_lobe(const Site<TwinFloats>& site) {
    const auto& [surface, odds] = site.outlook;
    if (site.has(Feature::clearcoat | Feature::anisotropy)) return TwinMask(true);
    return odds.diffuse + odds.translucent + odds.subsurface > 0 ||
           (square(surface.roughness) >= smooth_alpha && odds.gloss + odds.glass > 0);
}

Rivalry<TwinFloats> after_arriving(const Rivalry<TwinFloats>& rivalry, const TwinFloats& span,
                                   const TwinFloats& cosine) {
    const TwinFloats slant = heuristic(1 / cosine);
    return {times(rivalry.last_edge, heuristic(span / cosine)), times(rivalry.earlier, slant),
            times(rivalry.last_merge, slant)};
}

Rivalry<TwinFloats> after_leaving(const Rivalry<TwinFloats>& here, const Strategies& strategies,
                                  const TwinFloats& cosine, const TwinFloats& density, const TwinFloats& reverse) {
    const TwinMask is_smooth = density == 0;
    return {select(is_smooth, TwinFloats(0), heuristic(strategies.joins / density)),
            select(is_smooth, times(here.earlier + here.last_merge, square(cosine)),
                   rivals_beyond(here, cosine / density, reverse)),
            0};
}

Vec3<TwinFloats> record_event(const TraceData& scene, const Scattering<TwinFloats>& both, const TwinFloats& u,
                              TwinInts& history) {
    if (scene.path_states == nullptr) return both.total();
    const Event<TwinFloats> event = Event<TwinFloats>::choose(both, u);
    // Of more than 30 events, the first are forgotten.
    constexpr int full = 1 << 30;
    history = select(as_mask(history >= full), (history & (full / 2 - 1)) | full / 2, history) << 1 |
              select(event.is_diffuse, TwinInts(0), TwinInts(1));
    return event.weight;
}

Vec3<TwinFloats> band_tint(const TraceData& scene, const TwinInts& light_flags, const TwinInts& eye_flags) {
    if (scene.shared_band < 0) return {1, 1, 1};
    constexpr int flag = Path<float>::has_band;
    return select(as_mask((light_flags & flag) > (eye_flags & flag)), spread<TwinFloats>(band_color(scene.shared_band)),
                  splat(TwinFloats(1)));
}

}  // namespace tondo

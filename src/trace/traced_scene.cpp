#include "trace/traced_scene.hpp"

#include <algorithm>

#include "scene/finite.hpp"
#include "trace/emitters.hpp"

namespace tondo {
namespace {

/// Floats are densest near the origin, so that goes where most of the triangles are, however far a floor reaches.
ShadingSpace choose_space(const PreparedScene& scene) {
    if (scene.groups().empty()) return {};
    std::vector<Vec3d> places;
    for (const auto [draw, group] : scene.groups()) {
        const Draw& placed = scene.draws()[draw];
        const Vec3<Floats>& centers = placed.geometry->groups()[group].center;
        places.push_back(placed.world_from_mesh.point({centers.x.get(0), centers.y.get(0), centers.z.get(0)}));
    }
    const double diagonal = length(scene.bounds().size());
    ShadingSpace space{.unit = diagonal > 0 ? diagonal : 1};
    const auto middle = places.begin() + std::ssize(places) / 2;
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::nth_element(places, middle, {}, [&](const Vec3d& place) { return place[axis]; });
        space.origin[axis] = (*middle)[axis];
    }
    return space;
}

}  // namespace

TracedScene::TracedScene(const PreparedScene& scene, Shapes shapes)
    : shapes_(shapes), space_(choose_space(scene)), features_(scene.features()) {
    std::vector<const Draw*> draws;
    std::size_t key_count = scene.lamps().size();
    for (const Draw& draw : scene.draws()) {
        draws.push_back(&draw);
        key_count += std::max<std::size_t>(draw.motion.size(), 1);
    }
    std::ranges::stable_sort(draws, {}, [](const Draw* draw) { return draw->material->features; });
    keys_.reserve(key_count);
    for (const Draw& lamp : scene.lamps()) add_part(lamp, true);
    for (const Draw* const draw : draws) add_part(*draw, false);

    data_ = {.parts = parts_.data(),
             .media = media_.size() > 1 ? media_.data() : nullptr,
             .unit = static_cast<float>(space_.unit),
             .albedos = AlbedoTables::for_features(features_),
             .environment = scene.environment().data(),
             .sky = scene.environment().sky_table()};
    add_lights(scene);
}

void TracedScene::add_part(const Draw& draw, bool is_lamp) {
    const Geometry& geometry = *draw.geometry;
    const MaterialData& material = *draw.material;
    const bool moves = !draw.motion.empty() && geometry.topology() == Topology::triangles;
    const DrawKey still{&geometry, draw.world_from_mesh};
    const std::span<const DrawKey> keys = moves ? std::span(draw.motion) : std::span(&still, 1);
    Part& part = parts_.emplace_back(Part{.material = &material,
                                          .keys = keys_.data() + keys_.size(),
                                          .key_count = static_cast<int>(keys.size()),
                                          .element_count = geometry.element_count(),
                                          .needs = needs_to_shade(material, geometry.mesh().layout),
                                          .alpha_needs = needs_for_alpha(material),
                                          .topology = geometry.topology(),
                                          .alpha_mode = draw.alpha_mode,
                                          .is_double_sided = draw.is_double_sided,
                                          .is_lit = draw.is_lit,
                                          .is_lamp = is_lamp,
                                          .object = draw.object});
    draws_.push_back(&draw);
    has_motion_ |= moves;
    for (const DrawKey& key : keys) {
        const Transform from_mesh = space_.from(key.world_from_mesh);
        keys_.push_back({key.geometry->mesh(), Placement::of(from_mesh, draw.is_mirrored)});
        // A mesh's positions are within 1 of its origin on each axis.
        const double radius = length(from_mesh.x) + length(from_mesh.y) + length(from_mesh.z);
        bounds_.add(Bounds{from_mesh.origin - radius, from_mesh.origin + radius});
    }

    if (shapes_ == Shapes::exact && !moves) make_exact(draw, part);

    if (!material.features.has(Feature::solid_glass)) return;
    const Medium<float> medium{material.absorption * static_cast<float>(space_.unit), material.extra.ior};
    const auto found = std::find_if(media_.begin() + 1, media_.end(), [&](const Medium<float>& other) {
        return other.absorption == medium.absorption && other.ior == medium.ior;
    });
    part.medium = static_cast<int>(found - media_.begin());
    if (found == media_.end()) media_.push_back(medium);
}

/// A shape that shines keeps its triangles, by which it is sampled, and so does one that is squashed flat.
void TracedScene::make_exact(const Draw& draw, Part& part) {
    const Geometry& geometry = *draw.geometry;
    if (std::holds_alternative<std::monostate>(geometry.exact()) || can_be_sampled(part) ||
        geometry.mesh().layout.color_row != none)
        return;
    Transform scene_from_shape = space_.from(draw.world_from_mesh * geometry.frame().inverse().inverse());
    ExactShape shape{.bounds = {{-1, -1, -1}, {1, 1, 1}}};
    if (const auto* const implicit = std::get_if<ImplicitSurface>(&geometry.exact())) {
        shape = {parse_formula(implicit->formula, "xyz"), implicit->bounds};
    } else {
        scene_from_shape = scene_from_shape * Transform::scaling(std::get<ExactSphere>(geometry.exact()).radius);
    }
    shape.shape_from_scene = scene_from_shape.inverse();
    if (!is_finite(shape.shape_from_scene)) return;
    for (int corner = 0; corner < 8; ++corner) {
        const auto at = [&](int axis) {
            return mix(shape.bounds.low[axis], shape.bounds.high[axis], (corner >> axis & 1) != 0 ? 1.0001 : -0.0001);
        };
        shape.placed_bounds.add(scene_from_shape.point({at(0), at(1), at(2)}));
    }
    bounds_.add(shape.placed_bounds);
    keys_.back().placement = Placement::of(scene_from_shape, draw.is_mirrored);
    part.shape = &exact_shapes_.emplace_back(std::move(shape));
}

Bounds TracedScene::bounds_of(const Part& part) const {
    Bounds bounds;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3d direction = direction_of(static_cast<Axis>(axis));
        bounds.low[axis] = -draw_of(part).reach(-direction, space_.origin) / space_.unit;
        bounds.high[axis] = draw_of(part).reach(direction, space_.origin) / space_.unit;
    }
    return bounds;
}

void TracedScene::add_lights(const PreparedScene& scene) {
    std::vector<Emitter<float>> emitters;
    std::vector<std::pair<std::size_t, std::size_t>> first_leaves;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
        if (!can_be_sampled(parts_[index])) continue;
        first_leaves.emplace_back(index, leaves_.size());
        add_emitters(parts_[index], static_cast<int>(index), emitters, leaves_);
    }
    for (const PlacedLight& placed : scene.lights()) {
        const LightData light = placed.in(space_);
        if (light.type == LightType::area) continue;
        data_.has_sizeless_light |= light.type != LightType::directional || light.radius == 0;
        if (light.type == LightType::directional) {
            suns_.push_back(light);
        } else {
            emitters.push_back({.lamp = light, .sides = 0, .part = float_from_bits(none)});
        }
    }

    tree_ = LightTree(std::move(emitters));
    for (std::int32_t& leaf : leaves_) leaf = leaf == none ? none : tree_.leaves()[leaf];
    const std::size_t element_count = leaves_.size();
    leaves_.insert(leaves_.end(), tree_.leaves().begin(), tree_.leaves().end());
    leaves_.resize(leaves_.size() + 3);  // Each is read with the three after it.
    for (const auto [part, first] : first_leaves) parts_[part].leaves = &leaves_[first];
    data_.emitter_leaves = &leaves_[element_count];
    data_.suns = suns_;
    data_.tree = tree_.data();
}

}  // namespace tondo

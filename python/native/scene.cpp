#include <cstring>

#include "bindings.hpp"
#include "tondo/edit.hpp"
#include "tondo/load.hpp"

namespace tondo::python {
namespace {

template <class Row, class Number>
std::vector<Row> rows_from(const InputArray<Number>& array) {
    std::vector<Row> rows(array.nbytes() / sizeof(Row));
    if (!rows.empty()) std::memcpy(static_cast<void*>(rows.data()), array.data(), rows.size() * sizeof(Row));
    return rows;
}

template <class Number, class Row>
nb::ndarray<nb::numpy, Number> view_of(std::vector<Row>& rows, std::size_t columns = sizeof(Row) / sizeof(Number)) {
    return {rows.data(), {rows.size() * sizeof(Row) / sizeof(Number) / columns, columns}};
}

/// Each reading is a copy, since the primitive may go.
template <class Row>
void def_rows(nb::class_<Primitive>& type, const char* name, std::vector<Row> Primitive::* member) {
    type.def_prop_rw(
        name, [=](Primitive& self) { return view_of<float>(self.*member); },
        [=](Primitive& self, const InputArray<float>& array) { self.*member = rows_from<Row>(array); },
        nb::rv_policy::copy);
}

void bind_primitive(nb::module_& module) {
    nb::class_<Primitive> type(module, "Primitive");
    def_rows(type, "positions", &Primitive::positions);
    def_rows(type, "normals", &Primitive::normals);
    def_rows(type, "colors", &Primitive::colors);
    type.def(nb::init())
        .def_rw("material", &Primitive::material)
        .def_prop_ro("vertex_count", [](const Primitive& self) { return self.positions.size(); })
        .def_prop_rw(
            "indices",
            [](Primitive& self) {
                return view_of<std::uint32_t>(self.indices, static_cast<std::size_t>(self.topology));
            },
            [](Primitive& self, const InputArray<std::uint32_t>& array) {
                self.topology = static_cast<Topology>(array.shape(1));
                self.indices = rows_from<std::uint32_t>(array);
            },
            nb::rv_policy::copy)
        .def("set_uvs", [](Primitive& self, const InputArray<float>& uvs) { self.uv_sets = {rows_from<Vec2f>(uvs)}; })
        .def("move_vertices",
             [](Primitive& self, const InputArray<float>& positions) {
                 move_vertices(self, rows_from<Vec3f>(positions));
             })
        .def("smooth", [](Primitive& self) { self.normals = vertex_normals(self); });
}

void bind_node(nb::module_& module) {
    nb::class_<Node>(module, "Node")
        .def(nb::init())
        .def(nb::init<const Node&>())
        .def_ro("skin", &Node::skin)
        .def_rw("name", &Node::name)
        .def_rw("parent", &Node::parent)
        .def_rw("mesh", &Node::mesh)
        .def_rw("light", &Node::light)
        .def_rw("id", &Node::id)
        .def_rw("morph_weights", &Node::morph_weights)
        .def_prop_rw("local_pose", &parent_from_node, &place_node);
}

/// Binds `name(index)`, which gives a reference that is good only until the list grows, and `set_name(index, entry)`,
/// which makes room.
template <class Entry>
void def_list(nb::class_<Scene>& type, const std::string& name, std::vector<Entry> Scene::* list) {
    type.def(
        name.c_str(), [=](Scene& self, std::size_t index) -> Entry& { return (self.*list).at(index); },
        nb::rv_policy::reference);
    type.def(("set_" + name).c_str(), [=](Scene& self, std::size_t index, const Entry& entry) {
        (self.*list).resize(std::max((self.*list).size(), index + 1));
        (self.*list)[index] = entry;
    });
    type.def_prop_ro((name + "_count").c_str(), [=](const Scene& self) { return (self.*list).size(); });
}

std::vector<int> parents_of(const Scene& scene) {
    std::vector<int> parents(scene.nodes.size());
    std::ranges::transform(scene.nodes, parents.begin(), &Node::parent);
    return parents;
}

/// Makes the ids that nodes have now their own, so that they stay when others come and go. Gives the greatest.
std::uint32_t pin_ids(Scene& scene) {
    const std::vector<std::uint32_t> ids = object_ids(scene);
    for (std::size_t node = 0; node < ids.size(); ++node) scene.nodes[node].id = ids[node];
    return ids.empty() ? 0 : std::ranges::max(ids);
}

std::set<int> joints_of(const Scene& scene) {
    std::set<int> joints;
    for (const Skin& skin : scene.skins) joints.insert(skin.joints.begin(), skin.joints.end());
    return joints;
}

/// Erases the entries that no node links to, and gives whether there were any.
template <class Entry>
bool erase_unlinked(Scene& scene, std::vector<Entry>& entries, int Node::* link) {
    std::map<int, int> places;
    for (const Node& node : scene.nodes) places.emplace(node.*link, none);
    std::vector<Entry> kept;
    for (auto& [index, place] : places) {
        if (index == none) continue;
        place = static_cast<int>(kept.size());
        kept.push_back(std::move(entries.at(index)));
    }
    for (Node& node : scene.nodes) node.*link = places[node.*link];
    return std::exchange(entries, std::move(kept)).size() != places.size() - places.count(none);
}

/// Erases the animation of nodes that were emptied, and the skins and cameras that only they had. Gives whether any
/// animation or skin has changed.
bool erase_rigs(Scene& scene, const std::set<int>& nodes) {
    erase_unlinked(scene, scene.cameras, &Node::camera);
    bool has_changed = erase_unlinked(scene, scene.skins, &Node::skin);
    for (auto animation = scene.animations.begin(); animation != scene.animations.end();) {
        const bool has_lost = std::erase_if(animation->channels, [&](const AnimationChannel& channel) {
                                  return nodes.contains(channel.node);
                              }) > 0;
        has_changed |= has_lost;
        animation = has_lost && animation->channels.empty() ? scene.animations.erase(animation) : animation + 1;
    }
    return has_changed;
}

/// Gives the root, and what is still vacant: nodes, meshes, materials, images and lights.
std::pair<int, std::array<std::set<int>, 5>> add_model_into(Scene& scene, Scene& model,
                                                            std::array<std::set<int>, 5> free) {
    Vacancies left{free[0], free[1], free[2], free[3], free[4]};
    model.warnings.clear();
    const int root = add_model(scene, std::move(model), left);
    return {root, {left.nodes, left.meshes, left.materials, left.images, left.lights}};
}

/// Empties the entries that are not `used`, and gives their indices.
template <class Entry>
std::vector<int> clear_unless(std::vector<Entry>& entries, const std::vector<bool>& used) {
    std::vector<int> cleared;
    for (int index = 0; index < std::ssize(entries); ++index) {
        if (used[index]) continue;
        entries[index] = Entry();
        cleared.push_back(index);
    }
    return cleared;
}

/// Of meshes, lights, materials and images. `hidden` are the mesh and the light of nodes that will show them again.
std::array<std::vector<int>, 4> clear_unused(Scene& scene, std::vector<std::pair<int, int>> hidden) {
    std::vector<bool> meshes(scene.meshes.size());
    std::vector<bool> lights(scene.lights.size());
    std::vector<bool> materials(scene.materials.size());
    std::vector<bool> images(scene.images.size());
    const auto mark = [](std::vector<bool>& used, int index) {
        if (index != none) used.at(index) = true;
    };
    for (const Node& node : scene.nodes) hidden.emplace_back(node.mesh, node.light);
    for (const auto& [mesh, light] : hidden) {
        mark(meshes, mesh);
        mark(lights, light);
    }
    std::array<std::vector<int>, 4> cleared{clear_unless(scene.meshes, meshes), clear_unless(scene.lights, lights)};
    for (const Mesh& mesh : scene.meshes) {
        for (const Primitive& primitive : mesh.primitives) mark(materials, primitive.material);
    }
    cleared[2] = clear_unless(scene.materials, materials);
    for (const Material& material : scene.materials)
        for_each_texture(material, [&](const Texture& texture) { mark(images, texture.image); });
    cleared[3] = clear_unless(scene.images, images);
    return cleared;
}

}  // namespace

void bind_scene(nb::module_& module) {
    bind_primitive(module);
    bind_node(module);
    nb::class_<Mesh>(module, "Mesh")
        .def("__init__", [](Mesh* self, Primitive& part) { (new (self) Mesh)->primitives.push_back(std::move(part)); })
        .def_prop_ro("part_count", [](const Mesh& self) { return self.primitives.size(); })
        .def(
            "part", [](Mesh& self, std::size_t part) -> Primitive& { return self.primitives.at(part); },
            nb::rv_policy::reference);

    nb::class_<Scene> type(module, "Scene");
    def_list(type, "node", &Scene::nodes);
    def_list(type, "mesh", &Scene::meshes);
    def_list(type, "material", &Scene::materials);
    def_list(type, "image", &Scene::images);
    def_list(type, "light", &Scene::lights);
    type.def("__init__", [](Scene* self, const Options& options) { new (self) Scene{.up = options.world_up}; })
        .def_ro("warnings", &Scene::warnings)
        .def_rw("keeps_studio_out", &Scene::keeps_studio_out)
        .def("copy_image", [](const Scene& self, std::size_t index) { return self.images.at(index); })
        .def("add_model", &add_model_into)
        .def("world_from_node", &world_from_node)
        .def("parents", &parents_of)
        .def_prop_ro("has_rigs", [](const Scene& self) { return !self.animations.empty() || !self.skins.empty(); })
        .def("joints", &joints_of)
        .def("erase_rigs", &erase_rigs)
        .def("pin_ids", &pin_ids)
        .def("clear_unused", &clear_unused)
        .def(
            "bounds",
            [](const Scene& self, std::optional<double> time) {
                const Bounds bounds = bounds_of(self, time);
                return std::pair(bounds.low, bounds.high);
            },
            "time"_a.none(), WithoutGil());

    nb::class_<LoadedScene>(module, "LoadedScene")
        .def_ro("scene", &LoadedScene::scene)
        .def_ro("options", &LoadedScene::options)
        .def_ro("world_from_file", &LoadedScene::world_from_file);
    module.def(
        "load",
        [](std::vector<std::filesystem::path> inputs, const std::vector<Setting>& settings) {
            return Loader(std::move(inputs), settings).load();
        },
        WithoutGil());
}

}  // namespace tondo::python

#include "formats/three_mf/resources.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/fail.hpp"
#include "base/large_vectors.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"
#include "formats/uv.hpp"
#include "math/srgb.hpp"

namespace tondo::three_mf {
namespace {

class ResourceReader {
public:
    explicit ResourceReader(XmlScanner xml) : xml_(std::move(xml)) {}

    Resources read() {
        if (!xml_.next() || xml_.name() != "model") fail("not a 3MF model");
        read_unit();
        while (xml_.next()) read_element(xml_.name(), xml_.parent());
        return std::move(resources_);
    }

private:
    void read_element(std::string_view name, std::string_view parent) {
        if (name == "triangle" && parent == "triangles") return read_triangle();
        // A stack of slices has vertices too.
        if (name == "vertex" && parent == "vertices" && object_ != nullptr) {
            return object().vertices.add(Vec3d{xml_.number("x"), xml_.number("y"), xml_.number("z")});
        }
        if (parent == "resources") return read_resource(name);
        if (name == "component" && parent == "components") object().components.push_back(reference());
        if (name == "item" && parent == "build") resources_.build.push_back(reference());
        if (name == "base" && parent == "basematerials") group().colors.push_back(color("displaycolor"));
        if (name == "color" && parent == "colorgroup") group().colors.push_back(color("color"));
        if (name == "composite") group().colors.push_back(mixture());
        if (name == "tex2coord") group().uvs.push_back(uv_from_bottom(xml_.number("u"), xml_.number("v")));
        if (name == "multi") group().stacks.push_back(indices("pindices"));
        resources_.has_unsupported_shapes |=
            name == "beamlattice" || name == "booleanshape" || name == "displacementmesh";
    }

    void read_unit() {
        constexpr std::array<std::pair<std::string_view, double>, 7> units{{{"", 1e-3},
                                                                            {"micron", 1e-6},
                                                                            {"millimeter", 1e-3},
                                                                            {"centimeter", 1e-2},
                                                                            {"inch", 0.0254},
                                                                            {"foot", 0.3048},
                                                                            {"meter", 1}}};
        const std::string name = xml_.text("unit");
        const auto* const unit = std::ranges::find_if(units, [&](const auto& known) { return known.first == name; });
        if (unit == units.end()) xml_.fail(excerpt(name) + " is not a unit");
        resources_.unit = unit->second;
    }

    void read_resource(std::string_view name) {
        object_ = nullptr;
        group_ = nullptr;
        if (name == "object") {
            object_ = &define(resources_.objects);
            object_->name = xml_.text("name");
            const std::uint32_t entry = index_or("pindex", 0);
            object_->paint = {index_or("pid", no_id), {entry, entry, entry}};
        } else if (name == "texture2d") {
            const Filter filter = xml_.text("filter") == "nearest" ? Filter::nearest : Filter::linear;
            define(resources_.textures) = {xml_.text("path"), {wrap("tilestyleu"), wrap("tilestylev"), filter}};
        } else if (name.ends_with("materials") || name.ends_with("group") || name == "multiproperties") {
            group_ = &define(resources_.groups);
            group_->is_material = name.ends_with("materials");
            group_->texture = index_or("texid", no_id);
            group_->layers = indices("pids");
            const std::string methods = xml_.text("blendmethods");
            for (TextScanner words(methods); !words.at_end();) group_->multiplies.push_back(words.word() == "multiply");
            group_->multiplies.resize(group_->layers.size());
            read_constituents();
        }
    }

    void read_constituents() {
        constituents_.clear();
        const auto materials = resources_.groups.find(index_or("matid", no_id));
        for (const std::uint32_t index : indices("matindices")) {
            if (materials == resources_.groups.end() || index >= materials->second.colors.size()) {
                xml_.fail(formatted("there is no base material {} to mix", index));
            }
            constituents_.push_back(materials->second.colors[index]);
        }
    }

    Vec4f mixture() const {
        const std::vector<double> shares = xml_.numbers("values");
        const auto used = std::span(shares).first(std::min(shares.size(), constituents_.size()));
        const double total = std::accumulate(used.begin(), used.end(), 0.0);
        Vec4f mixed{};
        for (std::size_t index = 0; index < used.size(); ++index) {
            const double share = total > 0 ? used[index] / total : 1 / static_cast<double>(used.size());
            mixed = mixed + constituents_[index] * static_cast<float>(std::clamp(share, 0.0, 1.0));
        }
        return mixed;
    }

    void read_triangle() {
        Object& mesh = object();
        // A closed mesh has about twice as many triangles as vertices.
        if (mesh.corners.empty()) reserve_large(mesh.corners, 7 * mesh.vertices.size());
        for (const std::string_view corner : {"v1", "v2", "v3"}) {
            const std::uint32_t vertex = as_index(xml_.number(corner));
            if (vertex >= mesh.vertices.size()) {
                xml_.fail(formatted("there is no vertex {}; the mesh has {}", vertex, mesh.vertices.size()));
            }
            mesh.corners.push_back(vertex);
        }
        const std::uint32_t first = xml_.attributes().size() > 3 ? index_or("p1", no_id) : no_id;
        if (first == no_id) return;
        mesh.paints.resize(mesh.corners.size() / 3, mesh.paint);
        mesh.paints.back() = {index_or("pid", mesh.paint.group), {first, index_or("p2", first), index_or("p3", first)}};
    }

    Reference reference() const {
        Reference result{xml_.text("path"), as_index(xml_.number("objectid"))};
        const std::vector<double> values = xml_.numbers("transform");
        if (values.empty()) return result;
        if (values.size() != 12) xml_.fail(formatted("a transform has 12 numbers, not {}", values.size()));
        const auto row = [&](std::size_t at) { return Vec3d{values[at], values[at + 1], values[at + 2]}; };
        result.transform = {row(0), row(3), row(6), row(9)};
        return result;
    }

    /// #RRGGBB or #RRGGBBAA, in sRGB.
    Vec4f color(std::string_view attribute) const {
        std::string text = xml_.text(attribute);
        if (text.size() == 7) text += "FF";
        std::uint32_t code = 0;
        if (text.size() != 9 || std::from_chars(&text[1], &text[9], code, 16).ptr != &text[9]) {
            xml_.fail(excerpt(xml_.text(attribute)) + " is not a colour");
        }
        const auto linear = [&](int shift) { return exact_linear_from_srgb((code >> shift & 0xFF) / 255.0); };
        return convert<float>(Vec4d{linear(24), linear(16), linear(8), (code & 0xFF) / 255.0});
    }

    Wrap wrap(std::string_view attribute) const {
        const std::string style = xml_.text(attribute);
        return style == "mirror" ? Wrap::mirror : style == "clamp" || style == "none" ? Wrap::clamp : Wrap::repeat;
    }

    std::uint32_t as_index(double value) const {
        if (!(value >= 0 && value <= INT32_MAX)) xml_.fail(formatted("{} is not an index", value));
        return static_cast<std::uint32_t>(value);
    }
    std::uint32_t index_or(std::string_view attribute, std::uint32_t fallback) const {
        const std::optional<double> value = xml_.find_number(attribute);
        return value ? as_index(*value) : fallback;
    }
    Indices indices(std::string_view attribute) const {
        Indices list;
        for (const double value : xml_.numbers(attribute)) list.push_back(as_index(value));
        return list;
    }

    template <class T>
    T& define(std::map<Id, T>& table) {
        const auto [entry, is_new] = table.try_emplace(as_index(xml_.number("id")));
        if (!is_new) xml_.fail(formatted("two resources have the id {}", entry->first));
        return entry->second;
    }
    Object& object() {
        if (object_ == nullptr) xml_.fail(excerpt(xml_.name()) + " stands outside an object");
        return *object_;
    }
    PropertyGroup& group() {
        if (group_ == nullptr) xml_.fail(excerpt(xml_.name()) + " stands outside a group");
        return *group_;
    }

    XmlScanner xml_;
    Resources resources_;
    Object* object_ = nullptr;
    PropertyGroup* group_ = nullptr;
    std::vector<Vec4f> constituents_;  ///< Of the mixtures of `group_`.
};

}  // namespace

Resources read_resources(XmlScanner xml) { return ResourceReader(std::move(xml)).read(); }

}  // namespace tondo::three_mf

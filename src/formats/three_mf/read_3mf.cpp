// The 3D Manufacturing Format: a zip file of XML parts, whose build places objects made of meshes and other objects.

#include <algorithm>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "base/unicode.hpp"
#include "formats/local_positions.hpp"
#include "formats/read.hpp"
#include "formats/text.hpp"
#include "formats/three_mf/paint.hpp"

namespace tondo {
namespace three_mf {
namespace {

class PackageReader {
public:
    explicit PackageReader(const ModelFile& file)
        : file_(file),
          package_(AssetFolder::in_archive(std::make_shared<const ZipArchive>(file.bytes()), "", file.budget())),
          images_(file, *package_, scene_) {}

    Scene read() {
        Resources& root = part(root_name());
        scene_.unit = root.unit;
        Shape build = {.parts = placements(root, root.build, {}, 0)};
        count_meshes(build);
        file_.budget().claim(build.meshes * sizeof(Node));
        place(build, {}, "");
        return std::move(scene_);
    }

private:
    struct Shape;
    struct Placement {
        const Shape* shape;
        Transform transform;
    };
    /// An object, with its references followed.
    struct Shape {
        std::string name;
        int mesh = none;
        Vec3d origin{};
        std::vector<Placement> parts;
        std::uint64_t meshes = 0;  ///< That it draws, through all its parts.
        int depth = 0;             ///< Of its parts.
        bool is_finished = false;
    };

    std::string root_name() {
        if (!package_->find("_rels/.rels")) fail("not 3MF: the archive has no _rels/.rels");
        const SharedBytes relations = package_->read("_rels/.rels");
        return within("_rels/.rels", [&] {
            for (XmlScanner xml(as_text(relations.bytes), file_.options().nesting); xml.next();) {
                if (xml.text("Type").ends_with("/3dmodel")) return xml.text("Target");
            }
            fail("it names no 3D model");
        });
    }

    Resources& part(const std::string& name) {
        const SharedBytes text = package_->read(name);
        const auto [entry, is_new] = parts_.try_emplace(text.owner.get());
        if (!is_new) return entry->second;
        entry->second = within(printable(name),
                               [&] { return read_resources({as_text(as_utf8(text).bytes), file_.options().nesting}); });
        if (entry->second.has_unsupported_shapes) {
            scene_.warnings.emplace_back("its beam lattices, boolean operations and displaced meshes are left out");
        }
        return entry->second;
    }

    /// An object without a colour takes that of the first which holds it, as SolidWorks means it to.
    std::vector<Placement> placements(Resources& home, std::span<const Reference> references, const Paint& paint,
                                      int depth) {
        std::vector<Placement> list;
        for (const Reference& reference : references) {
            Resources& resources = reference.part.empty() ? home : part(reference.part);
            const auto found = resources.objects.find(reference.object);
            if (found == resources.objects.end()) fail("there is no object {}", reference.object);
            Object& object = found->second;
            if (object.paint.group == no_id && &resources == &home && home.groups.contains(paint.group))
                object.paint = paint;
            const Shape& shape = shape_of(resources, reference.object, object, depth);
            if (shape.meshes > 0) list.push_back({&shape, reference.transform});
        }
        return list;
    }

    const Shape& shape_of(Resources& resources, Id id, Object& object, int depth) {
        const auto [entry, is_new] = shapes_.try_emplace(&object);
        Shape& shape = entry->second;
        if (!is_new && !shape.is_finished) fail("object {} is a component of itself: a cycle of nodes", id);
        if (depth + shape.depth >= file_.options().nesting) {
            fail("components nest more than {} deep (--max-nesting)", file_.options().nesting);
        }
        if (!is_new) return shape;

        shape.name = object.name;
        if (!object.corners.empty()) {
            LocalPositions local = object.vertices.take();
            shape.origin = local.origin;
            shape.mesh = static_cast<int>(scene_.meshes.size());
            scene_.meshes.push_back({object.name, within(formatted("object {}", id), [&] {
                                         return painted_primitives(resources, object, std::move(local.positions),
                                                                   images_, scene_);
                                     })});
        }
        shape.parts = placements(resources, object.components, object.paint, depth + 1);
        count_meshes(shape);
        shape.is_finished = true;
        return shape;
    }

    static void count_meshes(Shape& shape) {
        shape.meshes = shape.mesh == none ? 0 : 1;
        for (const Placement& part : shape.parts) {
            shape.meshes += part.shape->meshes;
            shape.depth = std::max(shape.depth, part.shape->depth + 1);
            if (shape.meshes > limits::scene_nodes) fail("the scene has over {} nodes", limits::scene_nodes);
        }
    }

    void place(const Shape& shape, const Transform& transform, const std::string& outer_name) {
        const std::string& name = shape.name.empty() ? outer_name : shape.name;
        if (shape.mesh != none) {
            file_.budget().claim(name.size());
            scene_.nodes.push_back(
                {.name = name, .translation = shape.origin, .matrix = transform, .mesh = shape.mesh});
        }
        for (const Placement& part : shape.parts) place(*part.shape, transform * part.transform, name);
    }

    const ModelFile& file_;
    Scene scene_{.up = Axis::z};
    std::unique_ptr<AssetFolder> package_;
    ModelImages images_;
    std::map<const void*, Resources> parts_;
    std::map<const Object*, Shape> shapes_;
};

}  // namespace
}  // namespace three_mf

Scene read_3mf(const ModelFile& file) {
    return file.read_with([](const ModelFile& package) { return three_mf::PackageReader(package).read(); },
                          Winding::trusted);
}

}  // namespace tondo

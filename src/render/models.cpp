#include "render/models.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/limits.hpp"
#include "formats/any_format.hpp"
#include "formats/texture_limit.hpp"
#include "render/values.hpp"
#include "scene/counts.hpp"
#include "scene/merge.hpp"

namespace tondo {
namespace {

namespace fs = std::filesystem;

void name_parts(Scene& scene, const std::string& fallback) {
    for (Node& node : scene.nodes) {
        if (node.mesh == none || !node.name.empty()) continue;
        const std::string& mesh_name = scene.meshes[node.mesh].name;
        node.name = mesh_name.empty() ? fallback : mesh_name;
    }
}

/// Places the models of one scene file. Each is read once, and merged once for each material that it is given.
class Assembly {
public:
    Assembly(const SceneFile& file, ModelReader& reader) : scene_(file.scene), reader_(reader) {
        for (const PlacedModel& model : file.models) stock_[model.source].materials.insert(model.placement.material);
        std::vector<MergedModel> placed;
        for (const PlacedModel& model : file.models)
            placed.push_back(within(model.place, [&] { return place(model); }));
        // Last, because further placements copy the nodes of the first as they are.
        for (std::size_t index = 0; index < placed.size(); ++index) label(placed[index], file.models[index].placement);
    }

    Scene take() { return std::move(scene_); }

private:
    struct Stock {
        std::optional<Scene> model;
        Axis up = Axis::y;
        double unit = 1;
        std::set<int> materials;            ///< That it is given anywhere in the file.
        std::map<int, MergedModel> merged;  ///< By material.
    };

    MergedModel place(const PlacedModel& model) {
        Stock& stock = stock_.at(model.source);
        if (!stock.model) {
            stock.model = reader_.read(model.source);
            stock.up = stock.model->up;
            stock.unit = stock.model->unit;
        }
        if (scene_.nodes.size() > limits::scene_nodes) fail("the scene has over {} nodes", limits::scene_nodes);

        const Placing& placement = model.placement;
        const Transform stand_up =
            rotation_between(model.up.value_or(stock.up), scene_.up) * Transform::scaling(stock.unit);
        const int root = static_cast<int>(scene_.nodes.size());
        scene_.nodes.push_back({.name = placement.name, .matrix = placement.file_from_model * stand_up});

        const auto earlier = stock.merged.find(placement.material);
        if (earlier != stock.merged.end()) return place_again(scene_, earlier->second, root);
        const bool is_last_use = stock.merged.size() + 1 == stock.materials.size();
        Scene copy = is_last_use ? std::move(*stock.model) : *stock.model;
        if (!is_last_use) copy.warnings.clear();
        return stock.merged[placement.material] = merge_as(std::move(copy), placement.material, root);
    }

    MergedModel merge_as(Scene model, int material, int root) {
        if (material == none) return merge(scene_, std::move(model), root);
        model.materials.clear();
        model.images.clear();
        const MergedModel merged = merge(scene_, std::move(model), root);
        for (int mesh = merged.meshes.begin; mesh < merged.meshes.end; ++mesh) {
            for (Primitive& primitive : scene_.meshes[mesh].primitives) {
                primitive.material = material;
                primitive.colors.clear();
                for (MorphTarget& target : primitive.morph_targets) target.colors.clear();
            }
        }
        return merged;
    }

    /// Gives the parts of a model the id and name of its placement.
    void label(const MergedModel& model, const Placing& placement) {
        const auto nodes = std::span(scene_.nodes).first(model.nodes.end).subspan(model.nodes.begin);
        const auto is_part = [](const Node& node) { return node.mesh != none; };
        const bool is_one_object = placement.id != 0 || std::ranges::count_if(nodes, is_part) == 1;
        for (Node& node : nodes) {
            if (!is_part(node)) continue;
            if (placement.id != 0) node.id = placement.id;
            node.name = is_one_object ? placement.name : placement.name + "/" + node.name;
        }
    }

    Scene scene_;
    ModelReader& reader_;
    std::map<ModelSource, Stock> stock_;
};

}  // namespace

ReadOptions read_options_of(const Options& options) {
    const auto* const root = std::get_if<fs::path>(&options.asset_root);
    if (std::error_code missing; root != nullptr && !fs::is_directory(*root, missing)) {
        fail<UsageError>("--asset-root: {} is not a folder", root->string());
    }
    ReadOptions result{.reads_assets = options.asset_root != AssetRoot(AssetPreset::none),
                       .asset_root = root != nullptr ? *root : fs::path(),
                       .texture_side = options.max_texture_size,
                       .texture_bytes = options.max_texture_memory * limits::mebibyte,
                       .nesting = options.max_nesting};
    if (options.max_decompressed) result.decompressed_bytes = *options.max_decompressed * limits::mebibyte;
    return result;
}

std::optional<ModelFormat> format_of(const ModelSource& source) {
    if (source.format) return source.format;
    const std::optional<std::size_t> index = find_name(extension_of(source.path), names_of(ModelFormat{}));
    return index ? std::optional(static_cast<ModelFormat>(*index)) : std::nullopt;
}

void fail_strictly(const std::string& warning) { fail("{} (an error, with --strict)", warning); }

ModelReader::ModelReader(const Options& options)
    : options_(read_options_of(options)), most_elements_(options.max_triangles) {}

Scene ModelReader::read(const ModelSource& source) {
    std::optional<ModelFormat> format = format_of(source);
    if (format == ModelFormat::toml) return assemble(read_scene_file(source.path));

    const ModelFile file(source.path, options_);
    if (!format) format = recognize_format(file);
    if (!format) {
        fail(
            "{}: cannot tell the format: neither its extension nor its content is that of glTF, OBJ, PLY, STL, OFF, "
            "FBX, DAE, 3MF or zip",
            file.name());
    }
    ReadModel model = read_model(file, *format, {source.scene, source.variant});
    files_.push_back(source.path);
    std::ranges::copy(file.assets().files_read(), std::back_inserter(files_));
    missing_files_.merge(model.missing_files);
    name_parts(model.scene, file.stem());
    return std::move(model.scene);
}

void ModelReader::check_limits(const Scene& scene) const {
    if (const std::uint64_t elements = drawn_counts(scene).elements(); elements > most_elements_) {
        fail("it has {} triangles, lines and points after instancing, above the limit of {} (--max-triangles)",
             elements, most_elements_);
    }
    TextureLimit textures(options_);
    for (const TextureImage& image : scene.images) textures.add(within(image.name, [&] { return size_of(image); }));
}

Scene ModelReader::assemble(const SceneFile& file) {
    std::error_code ignored;
    for (const fs::path& open : open_scene_files_) {
        if (fs::equivalent(open, file.path, ignored)) fail("{}: a scene file cannot place itself", file.path.string());
    }
    if (std::cmp_greater_equal(open_scene_files_.size(), options_.nesting)) {
        fail("{}: scene files nest more than {} deep (--max-nesting)", file.path.string(), options_.nesting);
    }
    files_.push_back(file.path);
    files_.insert(files_.end(), file.textures.begin(), file.textures.end());
    files_.insert(files_.end(), file.shaders.begin(), file.shaders.end());

    open_scene_files_.push_back(file.path);
    Scene scene = Assembly(file, *this).take();
    open_scene_files_.pop_back();
    return scene;
}

}  // namespace tondo

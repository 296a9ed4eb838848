#include <algorithm>
#include <cmath>

#include "base/fail.hpp"
#include "formats/assimp/convert.hpp"
#include "formats/triangulate.hpp"
#include "formats/uv.hpp"
#include "formats/vertex_colors.hpp"
#include "math/angles.hpp"

namespace tondo::assimp {
namespace {

Vec3f vector_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

Transform transform_of(const aiMatrix4x4& m) {
    return {{m.a1, m.b1, m.c1}, {m.a2, m.b2, m.c2}, {m.a3, m.b3, m.c3}, {m.a4, m.b4, m.c4}};
}

/// Empty for an array that is not there.
template <class Source, class Convert>
auto converted(const Source* values, unsigned count, const Convert& convert_one) {
    std::vector<decltype(convert_one(*values))> result(values == nullptr ? 0 : count);
    std::transform(values, values + result.size(), result.begin(), convert_one);
    return result;
}

/// Assimp gives a target's own values, and tondo wants what it adds.
std::vector<Vec3f> offsets_of(const aiVector3D* target, const std::vector<Vec3f>& base) {
    std::vector<Vec3f> offsets = converted(target, static_cast<unsigned>(base.size()), vector_of);
    for (std::size_t vertex = 0; vertex < offsets.size(); ++vertex) offsets[vertex] = offsets[vertex] - base[vertex];
    return offsets;
}

Primitive vertices_of(const aiMesh& mesh, const Conversion& conversion) {
    const unsigned count = mesh.mNumVertices;
    Primitive primitive{
        .positions = converted(mesh.mVertices, count, vector_of),
        .normals = converted(mesh.mNormals, count, vector_of),
        .colors = converted(mesh.mColors[0], count, [](const aiColor4D& c) { return Vec4f{c.r, c.g, c.b, 1}; }),
        .material = static_cast<int>(mesh.mMaterialIndex)};
    if (conversion.is_fbx) decode_display_colors(primitive.colors);
    for (const aiVector3D* const uvs : mesh.mTextureCoords) {
        if (uvs == nullptr) break;
        primitive.uv_sets.push_back(
            converted(uvs, count, [](const aiVector3D& uv) { return uv_from_bottom(uv.x, uv.y); }));
    }
    for (const aiAnimMesh* const target : std::span(mesh.mAnimMeshes, mesh.mNumAnimMeshes)) {
        if (target->mNumVertices != count) fail("a blend shape has {} vertices for {}", target->mNumVertices, count);
        primitive.morph_targets.push_back(
            {offsets_of(target->mVertices, primitive.positions), offsets_of(target->mNormals, primitive.normals)});
    }
    return primitive;
}

/// The indices of its points, lines and triangles.
std::array<Indices, 3> elements_of(const aiMesh& mesh, std::span<const Vec3f> positions) {
    std::array<Indices, 3> elements;
    Triangulator triangulator;
    for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
        const std::span<const std::uint32_t> corners(face.mIndices, face.mNumIndices);
        if (corners.empty()) continue;
        if (std::ranges::max(corners) >= positions.size()) fail("there is no vertex {}", std::ranges::max(corners));
        if (corners.size() < 3) std::ranges::copy(corners, std::back_inserter(elements[corners.size() - 1]));
        for (const std::uint32_t corner : triangulator.triangulate(corners, positions))
            elements[2].push_back(corners[corner]);
    }
    return elements;
}

class SceneConverter {
public:
    SceneConverter(const aiScene& source, const Conversion& conversion, Scene& scene)
        : source_(source), conversion_(conversion), scene_(scene) {
        add_node(*source.mRootNode, none, 0);
        for (int node = 0; std::cmp_less(node, sources_.size()); ++node) add_mesh(node);
        for (const aiCamera* const camera : std::span(source.mCameras, source.mNumCameras)) add_camera(*camera);
        for (const aiAnimation* const animation : std::span(source.mAnimations, source.mNumAnimations))
            add_animation(*animation);
    }

private:
    void add_node(const aiNode& node, int parent, int depth) {
        // Assimp gives each step of an FBX node's transform a node of its own.
        const std::string name = text_of(node.mName);
        if (name.find("_$AssimpFbx$_") == std::string::npos && ++depth > conversion_.nesting) {
            fail("nodes nest more than {} deep (--max-nesting)", conversion_.nesting);
        }
        const int index = static_cast<int>(scene_.nodes.size());
        scene_.nodes.push_back({.name = name, .parent = parent, .matrix = transform_of(node.mTransformation)});
        sources_.push_back(&node);
        nodes_.try_emplace(name, index);
        for (const aiNode* const child : std::span(node.mChildren, node.mNumChildren)) add_node(*child, index, depth);
    }

    int find_node(const std::string& name) const {
        const auto found = nodes_.find(name);
        return found == nodes_.end() ? none : found->second;
    }

    /// A node's meshes become the primitives of one.
    void add_mesh(int node) {
        std::vector<const aiMesh*> parts;
        for (const unsigned index : std::span(sources_[node]->mMeshes, sources_[node]->mNumMeshes)) {
            if (index >= source_.mNumMeshes) fail("there is no mesh {}", index);
            parts.push_back(source_.mMeshes[index]);
        }
        if (parts.empty()) return;
        holders_[node] = conversion_.origin == Vec3d{} ? node : static_cast<int>(scene_.nodes.size());
        if (holders_[node] != node) {
            scene_.nodes.push_back(
                {.name = scene_.nodes[node].name, .parent = node, .translation = conversion_.origin});
        }
        fill_node(holders_[node], parts);
    }

    void fill_node(int node, const std::vector<const aiMesh*>& parts) {
        const bool is_skinned = std::ranges::any_of(parts, &aiMesh::HasBones);
        const auto [entry, is_new] = meshes_.try_emplace(parts, static_cast<int>(scene_.meshes.size()));
        scene_.nodes[node].mesh = entry->second;
        for (const aiAnimMesh* const target : std::span(parts[0]->mAnimMeshes, parts[0]->mNumAnimMeshes)) {
            // FBX reports the weight at which a shape is complete, and not the one that it has.
            scene_.nodes[node].morph_weights.push_back(conversion_.is_fbx ? 0 : target->mWeight);
        }
        if (is_skinned) {
            scene_.nodes[node].skin = static_cast<int>(scene_.skins.size());
            scene_.skins.push_back(skin_of(node, parts));
        }
        if (!is_new) return;

        Mesh mesh{text_of(parts[0]->mName)};
        std::uint32_t first_joint = 1;
        for (const aiMesh* const part : parts) {
            Primitive primitive = vertices_of(*part, conversion_);
            if (is_skinned) primitive.influences = influences_of(*part, first_joint);
            first_joint += part->mNumBones;
            std::array<Indices, 3> elements = elements_of(*part, primitive.positions);
            for (const Topology topology : {Topology::triangles, Topology::lines, Topology::points}) {
                Indices& indices = elements[static_cast<std::size_t>(topology) - 1];
                if (indices.empty()) continue;
                mesh.primitives.push_back(primitive);
                mesh.primitives.back().topology = topology;
                mesh.primitives.back().indices = std::move(indices);
            }
        }
        scene_.meshes.push_back(std::move(mesh));
    }

    /// The first joint is the node itself, for the vertices that no bone moves. The bones of each part follow.
    Skin skin_of(int node, std::span<const aiMesh* const> parts) const {
        Skin skin{{node}, {Transform()}};
        for (const aiMesh* const part : parts) {
            for (const aiBone* const bone : std::span(part->mBones, part->mNumBones)) {
                const int joint = find_node(text_of(bone->mName));
                skin.joints.push_back(joint == none ? node : joint);
                skin.joint_from_mesh.push_back(joint == none ? Transform()
                                                             : transform_of(bone->mOffsetMatrix) *
                                                                   Transform::translation(conversion_.origin));
            }
        }
        return skin;
    }

    static std::vector<Influence> influences_of(const aiMesh& mesh, std::uint32_t first_joint) {
        std::vector<std::vector<Influence>> lists(mesh.mNumVertices);
        std::size_t most = 1;
        for (std::uint32_t bone = 0; bone < mesh.mNumBones; ++bone) {
            for (const aiVertexWeight& weight :
                 std::span(mesh.mBones[bone]->mWeights, mesh.mBones[bone]->mNumWeights)) {
                if (!(weight.mWeight > 0) || weight.mVertexId >= lists.size()) continue;
                lists[weight.mVertexId].push_back({first_joint + bone, weight.mWeight});
                most = std::max(most, lists[weight.mVertexId].size());
            }
        }
        std::vector<Influence> influences;
        for (std::vector<Influence>& list : lists) {
            if (list.empty()) list.push_back({0, 1});
            float total = 0;
            for (const Influence& influence : list) total += influence.weight;
            list.resize(most);
            for (const auto [joint, weight] : list) influences.push_back({joint, weight / total});
        }
        return influences;
    }

    void add_camera(const aiCamera& camera) {
        const int parent = find_node(text_of(camera.mName));
        const double aspect = camera.mAspect > 0 ? camera.mAspect : 1;
        const double half_angle = camera.mHorizontalFOV * (conversion_.is_fbx ? 1 : 0.5);
        const double fov = 2 * to_degrees(std::atan(std::tan(half_angle) / aspect));
        // Assimp makes less than a degree of a DAE camera that has no name, or neither width nor aspect ratio.
        const bool is_known = camera.mAspect > 0 ? fov > 0 : fov > 1;
        Projection projection = is_known && fov < 180 ? Perspective{fov} : Perspective{};
        if (camera.mOrthographicWidth > 0)
            projection = Orthographic{2 * camera.mOrthographicWidth / aspect * scene_.unit};

        const Vec3d ahead = convert<double>(vector_of(camera.mLookAt));
        if (parent == none || !(length(ahead) > 0)) return;
        scene_.nodes.push_back({.name = text_of(camera.mName),
                                .parent = parent,
                                .matrix = Transform::look_at({}, ahead, convert<double>(vector_of(camera.mUp))),
                                .camera = static_cast<int>(scene_.cameras.size())});
        scene_.cameras.push_back({text_of(camera.mName), projection});
    }

    /// Channels replace a node's translation, rotation and scale, so its matrix is taken apart into those.
    void make_animatable(int index) {
        aiVector3D scale;
        aiQuaternion rotation;
        aiVector3D translation;
        library().aiDecomposeMatrix(&sources_[index]->mTransformation, &scale, &rotation, &translation);
        Node& node = scene_.nodes[index];
        node.translation = convert<double>(vector_of(translation));
        node.rotation = {rotation.x, rotation.y, rotation.z, rotation.w};
        node.scale = convert<double>(vector_of(scale));
        node.matrix = {};
    }

    void add_animation(const aiAnimation& source) {
        Animation animation{text_of(source.mName)};
        const double ticks_a_second = source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25;
        const auto add = [&](int node, AnimatedProperty property, const auto* keys, unsigned count,
                             const auto& values_of) {
            AnimationChannel channel{node, property};
            for (const auto& key : std::span(keys, count)) {
                const auto time = static_cast<float>(key.mTime / ticks_a_second);
                if (!channel.times.empty() && time <= channel.times.back()) continue;
                channel.times.push_back(time);
                std::ranges::copy(values_of(key), std::back_inserter(channel.values));
            }
            if (count > 0) animation.channels.push_back(std::move(channel));
        };

        const auto xyz = [](const aiVectorKey& key) { return std::array{key.mValue.x, key.mValue.y, key.mValue.z}; };
        const auto xyzw = [](const aiQuatKey& key) {
            return std::array{key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w};
        };
        for (const aiNodeAnim* const track : std::span(source.mChannels, source.mNumChannels)) {
            const int node = find_node(text_of(track->mNodeName));
            if (node == none) continue;
            make_animatable(node);
            add(node, AnimatedProperty::translation, track->mPositionKeys, track->mNumPositionKeys, xyz);
            add(node, AnimatedProperty::rotation, track->mRotationKeys, track->mNumRotationKeys, xyzw);
            add(node, AnimatedProperty::scale, track->mScalingKeys, track->mNumScalingKeys, xyz);
        }

        for (const aiMeshMorphAnim* const track : std::span(source.mMorphMeshChannels, source.mNumMorphMeshChannels)) {
            const std::string name = text_of(track->mName);  // of a node, and in FBX "*" and the number of its mesh
            const auto holder = holders_.find(find_node(name.substr(0, name.rfind('*'))));
            if (holder == holders_.end()) continue;
            std::vector<float> weights = scene_.nodes[holder->second].morph_weights;
            if (weights.empty()) continue;
            add(holder->second, AnimatedProperty::morph_weights, track->mKeys, track->mNumKeys,
                [&](const aiMeshMorphKey& key) {
                    for (unsigned at = 0; at < key.mNumValuesAndWeights; ++at) {
                        if (key.mValues[at] < weights.size())
                            weights[key.mValues[at]] = static_cast<float>(key.mWeights[at]);
                    }
                    return weights;
                });
        }
        if (!animation.channels.empty()) scene_.animations.push_back(std::move(animation));
    }

    const aiScene& source_;
    const Conversion& conversion_;
    Scene& scene_;
    std::vector<const aiNode*> sources_;  ///< Of the first nodes of the scene.
    std::map<std::string, int> nodes_;
    std::map<int, int> holders_;  ///< For a node with meshes, the one that draws them.
    std::map<std::vector<const aiMesh*>, int> meshes_;
};

/// A material names an embedded image by its file name, or by "*" and its number.
std::vector<EmbeddedImage> embedded_images(const aiScene& source, std::span<ClassicMaterial> materials) {
    const auto file_name = [](const std::string& path) { return path.substr(path.find_last_of("/\\") + 1); };
    std::vector<EmbeddedImage> images;
    std::map<std::string, std::string> names;
    for (unsigned index = 0; index < source.mNumTextures; ++index) {
        const aiTexture& texture = *source.mTextures[index];
        if (texture.mHeight != 0) continue;  // raw texels, which neither importer makes
        const std::string number = formatted("*{}", index);
        const std::string name = file_name(text_of(texture.mFilename));
        const bool is_first = !name.empty() && names.try_emplace(name, name).second;
        names[number] = names[text_of(texture.mFilename)] = is_first ? name : number;
        images.push_back({names[number], {reinterpret_cast<const char*>(texture.pcData), texture.mWidth}});
    }
    for (ClassicMaterial& material : materials) {
        for (ClassicMap& map : material.maps) {
            const auto found = names.find(names.contains(map.file) ? map.file : file_name(map.file));
            if (found != names.end() && !map.file.empty()) map.file = found->second;
        }
    }
    return images;
}

}  // namespace

void convert_scene(const aiScene& source, const Conversion& conversion, Imported& imported) {
    if (source.mRootNode != nullptr) SceneConverter(source, conversion, imported.scene);
    for (const aiMaterial* const material : std::span(source.mMaterials, source.mNumMaterials)) {
        imported.materials.push_back(convert_material(*material));
    }
    imported.images = embedded_images(source, imported.materials);
}

}  // namespace tondo::assimp

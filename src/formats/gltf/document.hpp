#pragma once

#include <string_view>
#include <vector>

#include "formats/json.hpp"
#include "formats/memory_budget.hpp"
#include "tondo/material.hpp"
#include "tondo/memory.hpp"

namespace tondo::gltf {

/// An array whose entries the rest of the file names by index.
class Table {
public:
    Table(Json owner, std::string_view name) : name_(name), entries_(owner[name].elements()) {}

    /// The index that `reference` holds, checked to name an entry.
    int index(Json reference) const {
        const std::size_t index = reference.size();
        if (index >= size()) reference.fail("there is no {}[{}]; the file has {}", name_, index, size());
        return static_cast<int>(index);
    }
    int index_or_none(Json reference) const { return reference ? index(reference) : none; }
    Json follow(Json reference) const { return entries_[index(reference)]; }
    /// The index of the entry that a user chose, by its name or else by its index. `kind` is for the message.
    int choose(std::string_view kind, const std::string& choice) const;

    Json operator[](std::size_t index) const { return entries_[index]; }
    std::size_t size() const { return entries_.size(); }
    auto begin() const { return entries_.begin(); }
    auto end() const { return entries_.end(); }

private:
    std::string_view name_;
    std::vector<Json> entries_;
};

struct BufferView {
    SharedBytes data;
    std::size_t stride = 0;  ///< 0 where elements are tightly packed.
};

/// What the parts of the reader share: the file's arrays, and its bytes.
struct Document {
    Document(Json json, const MemoryBudget& memory) : root(json), budget(memory) {}

    const BufferView& view(Json reference) const { return view_data[buffer_views.index(reference)]; }

    Json root;
    Table accessors{root, "accessors"};
    Table buffers{root, "buffers"};
    Table buffer_views{root, "bufferViews"};
    Table cameras{root, "cameras"};
    Table images{root, "images"};
    Table lights{root.extension("KHR_lights_punctual"), "lights"};
    Table materials{root, "materials"};
    Table meshes{root, "meshes"};
    Table nodes{root, "nodes"};
    Table samplers{root, "samplers"};
    Table scenes{root, "scenes"};
    Table skins{root, "skins"};
    Table textures{root, "textures"};
    Table variants{root.extension("KHR_materials_variants"), "variants"};

    const MemoryBudget& budget;
    std::vector<BufferView> view_data;  ///< One for each of `buffer_views`, decompressed.
};

}  // namespace tondo::gltf

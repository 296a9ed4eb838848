#pragma once

#include "pipeline/assembly.hpp"

namespace tondo::gl {

/// Brings a vertex array's attributes to a vertex shader's inputs.
class AttributeFetcher {
public:
    /// Throws `Error` for an attribute that is unsound, or too short for the instances.
    AttributeFetcher(const VertexArray& array, const glsl::Shader& shader, int instances);

    /// How many vertices all attributes hold, if any changes from vertex to vertex.
    std::optional<std::size_t> vertex_limit() const { return vertex_limit_; }
    void fetch(Ints vertex, Ints instance, const VectorSlots& inputs) const;

private:
    /// One vector or scalar of the inputs.
    struct Feed {
        const Attribute* attribute;  ///< Null if there is none.
        std::size_t offset;          ///< In bytes, beyond the attribute's own.
        int slot;
        int rows;
        bool is_real;
    };

    void add_feeds(const VertexArray& array, const glsl::Port& input, const std::string& shader_name);

    std::vector<Feed> feeds_;
    std::optional<std::size_t> vertex_limit_;
    int vertex_id_slot_;
    int instance_id_slot_;
};

}  // namespace tondo::gl

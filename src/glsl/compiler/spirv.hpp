#pragma once

// A SPIR-V module as glslang writes it, indexed by id. Every value is taken to be a flat list of scalars.

#include <spirv/unified1/spirv.hpp>

#include "glsl/shader.hpp"

namespace tondo::glsl {

using Id = std::uint32_t;

struct Instruction {
    spv::Op op = spv::OpNop;
    Id type = 0;
    Id result = 0;
    std::span<const std::uint32_t> operands;  ///< Those after the type and the result.
    int line = 1;
};

/// What is said of a variable, a type or a member of a structure.
struct Notes {
    std::string name;
    int location = -1;
    int offset = -1;
    Interpolation interpolation = Interpolation::smooth;
    bool is_block = false;
    bool is_row_major = false;
};

struct Type {
    spv::Op op = spv::OpNop;
    std::vector<Scalar> scalars;  ///< One for each word of a value.
    /// The members of a structure; else the one type of a vector's, matrix's or array's elements, or of a pointer's
    /// target.
    std::vector<Id> parts;
    int length = 0;  ///< How many elements or members.
    SamplerType sampler;
    std::vector<Notes> members;

    int words() const { return static_cast<int>(scalars.size()); }
};

/// A member or element of a value.
struct Part {
    Id type;
    int offset;  ///< In words.
};

class Spirv {
public:
    /// Throws `Error` for a type that tondo lacks.
    Spirv(std::vector<std::uint32_t> words, std::string source_name);
    Spirv(const Spirv&) = delete;
    Spirv& operator=(const Spirv&) = delete;

    const std::string& source_name() const { return source_name_; }
    std::size_t id_count() const { return entries_.size(); }
    Id main() const { return main_; }
    std::span<const Instruction> modes() const { return modes_; }
    std::span<const Instruction> globals() const { return globals_; }

    const Type& type(Id id) const { return entries_[id].type; }
    const Notes& notes(Id id) const { return entries_[id].notes; }
    /// Empty unless it is a constant.
    std::span<const std::uint32_t> constant(Id id) const { return entries_[id].constant; }
    /// The instructions of a block or a function follow this one in memory.
    const Instruction* definition(Id id) const { return &instructions_[entries_[id].definition]; }

    Id target_of(Id pointer_type) const { return type(pointer_type).parts.front(); }
    /// An index beyond either end takes the last.
    Part part(Id whole, std::uint32_t index) const;

private:
    struct Entry {
        std::size_t definition = 0;
        Notes notes;
        Type type;
        std::vector<std::uint32_t> constant;
    };

    void read(const Instruction& instruction);
    void read_type(const Instruction& instruction);
    void read_sampler_type(const Instruction& instruction, Type& made) const;
    Notes& member_notes(Id structure, std::uint32_t member);

    std::vector<std::uint32_t> words_;
    std::string source_name_;
    std::vector<Instruction> instructions_, modes_, globals_;
    std::vector<Entry> entries_;
    Id main_ = 0;
};

}  // namespace tondo::glsl

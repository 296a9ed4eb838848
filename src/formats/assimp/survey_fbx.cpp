#include <algorithm>
#include <cstring>

#include "base/bytes.hpp"
#include "base/fail.hpp"
#include "formats/assimp/survey.hpp"
#include "formats/inflate.hpp"
#include "formats/text_scanner.hpp"

namespace tondo::assimp {
namespace {

void check_fbx_version(double version) {
    constexpr int oldest = 7100;
    if (version < oldest)
        fail("this is FBX {}; only {} (of 2011) and later can be read, so export it again", version, oldest);
}

void check_fbx_depth(int depth, int nesting) {
    if (depth > nesting) fail("records nest more than {} deep (--max-nesting)", nesting);
}

Survey survey_fbx_text(std::string_view file, int nesting) {
    std::vector<Coordinates> meshes;
    bool has_version = false;
    bool is_in_mesh = false;
    int depth = 0;
    for (TextScanner text(file); !text.at_end();) {
        const std::string_view line = text.rest_of_line();
        if (line.starts_with(';')) continue;
        depth += (line.ends_with('{') ? 1 : 0) - (line.starts_with('}') ? 1 : 0);
        check_fbx_depth(depth, nesting);
        if (line.starts_with("FBXVersion:")) {
            check_fbx_version(TextScanner(line, line.find(':') + 1).find_number().value_or(0));
            has_version = true;
        }
        if (line.starts_with("Geometry:")) is_in_mesh = line.find("\"Mesh\"") != std::string_view::npos;
        if (!line.starts_with("Vertices:") || !std::exchange(is_in_mesh, false) || text.at_end()) continue;
        if (TextScanner array = text; array.take('a') && array.take(':')) {
            const std::string_view rest = file.substr(array.position());
            const std::size_t end = std::min(rest.find_first_of("}:"), rest.size());
            meshes.push_back(Coordinates::parse(rest.substr(0, end), ','));
            text = TextScanner(file, array.position() + end);
        }
    }
    if (!has_version) fail("{}", file.empty() ? "the file is empty" : "not FBX: it states no version");
    if (depth > 0) fail("the file is cut short");
    return move_to_origin(file, meshes, [](const Coordinates& mesh) { return ' ' + mesh.as_text(',') + '\n'; });
}

/// A record is the offset of its end, the count and the size of its properties, its name, the properties, and other
/// records. One of zeros ends a list.
class BinaryFbx {
public:
    static constexpr std::size_t version_offset = 23;

    BinaryFbx(std::string_view file, int nesting, const MemoryBudget& budget)
        : file_(file), nesting_(nesting), budget_(budget) {
        const auto version = load<std::uint32_t>(version_offset);
        check_fbx_version(version);
        field_size_ = version < 7500 ? 4 : 8;
        read_records(version_offset + sizeof version, file.size(), 1, false);
    }

    Survey survey() {
        Survey survey = move_to_origin(file_, meshes_, [](const Coordinates& mesh) {
            const std::size_t size = mesh.values.size() * sizeof(double);
            const std::array header{static_cast<std::uint32_t>(mesh.values.size()), 0U,
                                    static_cast<std::uint32_t>(size)};
            return 'd' + std::string(reinterpret_cast<const char*>(header.data()), sizeof header) +
                   std::string(reinterpret_cast<const char*>(mesh.values.data()), size);
        });
        if (!survey.rewritten.empty()) mend_offsets(survey.rewritten);
        return survey;
    }

private:
    /// A type, the count, whether it is compressed, and the size.
    static constexpr std::size_t array_header_size = 13;

    template <class T>
    T load(std::size_t offset) const {
        if (offset + sizeof(T) > file_.size()) fail("the file is cut short");
        return load_unaligned<T>(reinterpret_cast<const std::uint8_t*>(file_.data()) + offset);
    }
    std::size_t field(std::size_t offset) const {
        return field_size_ == 4 ? load<std::uint32_t>(offset) : load<std::uint64_t>(offset);
    }

    void read_records(std::size_t start, std::size_t end_of_list, int depth, bool is_in_mesh) {
        for (std::size_t end = 0; start < end_of_list && (end = field(start)) != 0; start = end) {
            check_fbx_depth(depth, nesting_);
            const std::size_t name_start = start + 3 * field_size_ + 1;
            const std::size_t properties_start = name_start + load<std::uint8_t>(name_start - 1);
            const std::size_t properties_size = field(start + 2 * field_size_);
            if (end > file_.size()) fail("the file is cut short, in the record at byte {}", start);
            if (end > end_of_list || end < properties_start || properties_size > end - properties_start) {
                fail("the record at byte {} is damaged", start);
            }
            records_.push_back(start);
            const std::string_view name = file_.substr(name_start, properties_start - name_start);
            const std::string_view properties = file_.substr(properties_start, properties_size);
            if (is_in_mesh && name == "Vertices") read_vertices(start, properties_start, properties);
            read_records(properties_start + properties_size, end, depth + 1,
                         name == "Geometry" && properties.ends_with("Mesh"));
        }
    }

    void read_vertices(std::size_t record, std::size_t start, std::string_view array) {
        Coordinates& mesh = meshes_.emplace_back(array);
        mesh_records_.push_back(record);
        if (array.size() <= array_header_size || array[0] != 'd') return;
        const std::size_t size = load<std::uint32_t>(start + 1) * sizeof(double);
        Bytes data(reinterpret_cast<const std::uint8_t*>(array.data()) + array_header_size,
                   array.size() - array_header_size);
        Buffer<std::uint8_t> inflated;
        if (load<std::uint32_t>(start + 5) != 0) {
            budget_.claim(size);
            data = inflated = within("a mesh's vertices", [&] { return inflate(data, size, DeflateFraming::zlib); });
        }
        if (data.size() != size || size == 0) return;
        mesh.values.resize(size / sizeof(double));
        std::memcpy(mesh.values.data(), data.data(), size);
    }

    void mend_offsets(std::string& rewritten) const {
        std::vector<std::size_t> growth{0};  // up to each mesh
        const auto new_size = [](const Coordinates& mesh) {
            return array_header_size + mesh.values.size() * sizeof(double);
        };
        for (const Coordinates& mesh : meshes_) growth.push_back(growth.back() + new_size(mesh) - mesh.source.size());
        const auto moved = [&](std::size_t offset) {
            return offset + growth[std::ranges::lower_bound(mesh_records_, offset) - mesh_records_.begin()];
        };
        const auto store = [&](std::size_t offset, std::size_t value) {
            std::memcpy(&rewritten[offset], &value, field_size_);
        };
        for (const std::size_t record : records_) store(moved(record), moved(field(record)));
        for (std::size_t mesh = 0; mesh < meshes_.size(); ++mesh) {
            store(moved(mesh_records_[mesh]) + 2 * field_size_, new_size(meshes_[mesh]));
        }
    }

    std::string_view file_;
    int nesting_;
    const MemoryBudget& budget_;
    std::size_t field_size_ = 0;
    std::vector<std::size_t> records_, mesh_records_;  ///< Where each starts.
    std::vector<Coordinates> meshes_;
};

}  // namespace

Survey survey_fbx(std::string_view file, int nesting, const MemoryBudget& budget) {
    return file.starts_with(binary_fbx_signature) ? BinaryFbx(file, nesting, budget).survey()
                                                  : survey_fbx_text(file, nesting);
}

}  // namespace tondo::assimp

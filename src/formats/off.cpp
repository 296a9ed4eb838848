// Geomview's Object File Format, as text: [ST][C][N][4][n]OFF.

#include <algorithm>
#include <array>
#include <cmath>

#include "base/fail.hpp"
#include "base/large_vectors.hpp"
#include "base/limits.hpp"
#include "formats/cells.hpp"
#include "formats/local_positions.hpp"
#include "formats/plain_rows.hpp"
#include "formats/read.hpp"
#include "formats/single_mesh.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"
#include "formats/uv.hpp"
#include "formats/vertex_colors.hpp"

namespace tondo {
namespace {

class OffReader {
public:
    explicit OffReader(std::string_view file) : file_(file), text_(file) {}

    Contents read(std::vector<std::string>& warnings) {
        if (file_.empty()) fail("the file is empty");
        read_keyword();
        const std::size_t vertex_count = count("vertices");
        const std::size_t face_count = count("faces");
        if (has_more_on_line()) text_.number();  // edges, which nobody counts right
        if (2 * (dimensions_ * vertex_count + face_count) > file_.size()) {
            fail("the file is shorter than its header says: {} bytes cannot hold {} vertices and {} faces",
                 file_.size(), vertex_count, face_count);
        }

        Contents contents;
        read_vertices(vertex_count, contents);
        std::array<Cells, 2> cells{Cells{.topology = Topology::triangles}, Cells{.topology = Topology::lines}};
        reserve_large(cells[0].corners, std::min(3 * face_count, file_.size()));
        reserve_large(cells[0].sizes, face_count);
        skip_comments();
        cells[0].sizes.assign(read_triangle_lines(text_, face_count, vertex_count, cells[0].corners), 3);
        for (std::size_t face = cells[0].sizes.size(); face < face_count; ++face) read_face(vertex_count, cells);
        for (Cells& kind : cells) {
            if (!kind.colors.empty()) kind.colors.resize(kind.sizes.size(), no_color);
            decode_display_colors(kind.colors);
            if (!kind.corners.empty()) contents.cells.push_back(std::move(kind));
        }
        skip_comments();
        if (!text_.at_end()) warnings.emplace_back("it holds more than its header says; the rest is left out");
        return contents;
    }

private:
    static constexpr Vec4f no_color{unstated, unstated, unstated, unstated};

    void skip_comments() {
        while (!text_.at_end() && text_.peek() == '#') text_.skip_line();
    }
    bool has_more_on_line() { return !text_.at_line_end() && text_.peek() != '#'; }
    double number() {
        skip_comments();
        return text_.number();
    }

    std::size_t count(std::string_view things) {
        const double value = number();
        if (!(value >= 0 && value <= limits::primitive_size) || value != std::floor(value)) {
            text_.fail(formatted("there cannot be {} {}; the limit is {}", value, things, limits::primitive_size));
        }
        return static_cast<std::size_t>(value);
    }

    /// The keyword is optional, and in ModelNet's files the counts follow it without a space.
    void read_keyword() {
        skip_comments();
        if (text_.peek() >= '0' && text_.peek() <= '9' && TextScanner(text_).find_number()) return;
        has_uvs_ = text_.take('S') && text_.take('T');
        has_colors_ = text_.take('C');
        has_normals_ = text_.take('N');
        has_colors_ |= text_.take('C');
        has_weight_ = text_.take('4');
        const bool has_dimensions = text_.take('n');
        for (const char letter : std::string_view("OFF")) {
            if (!text_.take(letter) && !text_.take(to_lower_ascii(letter)))
                fail("not OFF: it does not begin with that word");
        }
        if (TextScanner(text_).word() == "BINARY") fail("binary OFF is not supported");
        if (has_dimensions) dimensions_ = count("dimensions");
        if (dimensions_ != 2 && dimensions_ != 3) text_.fail(formatted("{} dimensions cannot be drawn", dimensions_));
    }

    /// Reads numbers up to the end of the line, and returns how many of them fit.
    std::size_t read_rest(std::span<float> values) {
        std::size_t count = 0;
        while (has_more_on_line()) {
            const auto value = static_cast<float>(text_.number());
            if (count < values.size()) values[count++] = value;
        }
        return count;
    }

    /// One number is an index into a colour map that the file does not hold.
    static Vec4f color_of(std::span<const float> values) {
        if (values.size() < 3) return no_color;
        return {values[0], values[1], values[2], values.size() > 3 ? values[3] : unstated};
    }

    void read_vertices(std::size_t count, Contents& contents) {
        Primitive& vertices = contents.vertices;
        PositionList points;
        points.reserve(count);
        if (dimensions_ == 3 && !has_weight_ && !has_normals_ && !has_colors_ && !has_uvs_) {
            skip_comments();
            read_number_lines(text_, count, 3, [&](std::span<const double> values) { points.add(values); });
        }
        if (has_uvs_) vertices.uv_sets.emplace_back();
        while (points.size() < count) {
            const Vec3d point{number(), number(), dimensions_ == 3 ? number() : 0};
            points.add(has_weight_ ? point / number() : point);
            if (has_normals_) vertices.normals.push_back(convert<float>(Vec3d{number(), number(), number()}));
            if (!has_colors_ && !has_uvs_) continue;

            std::array<float, 6> rest{};
            std::size_t size = read_rest(rest);
            if (has_uvs_) {
                if (size < 2) text_.fail("a vertex has no texture coordinates");
                size -= 2;
                vertices.uv_sets[0].push_back(uv_from_bottom(rest[size], rest[size + 1]));
            }
            if (has_colors_) vertices.colors.push_back(color_of(std::span(rest).first(size)));
        }
        decode_display_colors(vertices.colors);
        LocalPositions local = points.take();
        contents.origin = local.origin;
        vertices.positions = std::move(local.positions);
    }

    /// A face of two corners is an edge, and one of a single corner is not drawn.
    void read_face(std::size_t vertex_count, std::array<Cells, 2>& cells) {
        const std::size_t size = count("corners");
        Cells& kind = cells[size == 2 ? 1 : 0];
        for (std::size_t corner = 0; corner < size; ++corner) {
            const double index = number();
            if (!(index >= 0 && index < static_cast<double>(vertex_count))) {
                text_.fail(formatted("there is no vertex {}; the file has {}", index, vertex_count));
            }
            kind.corners.push_back(static_cast<std::uint32_t>(index));
        }
        kind.sizes.push_back(static_cast<std::uint32_t>(size));
        std::array<float, 4> rest{};
        if (const std::size_t count = read_rest(rest); count >= 3) {
            kind.colors.resize(kind.sizes.size(), no_color);
            kind.colors.back() = color_of(std::span(rest).first(count));
        }
    }

    std::string_view file_;
    TextScanner text_;
    bool has_uvs_ = false;
    bool has_colors_ = false;
    bool has_normals_ = false;
    bool has_weight_ = false;
    std::size_t dimensions_ = 3;
};

Scene read_off_scene(const ModelFile& file) {
    Scene scene;
    Contents contents = OffReader(file.text()).read(scene.warnings);
    const Vec3d origin = contents.origin;
    std::vector<Primitive> primitives = make_primitives(std::move(contents));
    for (Primitive& primitive : primitives) {
        primitive.material = primitive.colors.empty() ? none : static_cast<int>(scene.materials.size());
        if (primitive.material != none) scene.materials.push_back(material_for_colors(primitive));
    }
    add_single_mesh(scene, file.stem(), std::move(primitives), origin);
    return scene;
}

}  // namespace

Scene read_off(const ModelFile& file) { return file.read_with(read_off_scene); }

}  // namespace tondo

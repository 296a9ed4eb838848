// STL. Facet normals are not read: many files have wrong ones, and the corners give the same.

#include "base/fail.hpp"
#include "base/files.hpp"
#include "base/large_vectors.hpp"
#include "base/parallel.hpp"
#include "formats/index_lists.hpp"
#include "formats/local_positions.hpp"
#include "formats/plain_rows.hpp"
#include "formats/read.hpp"
#include "formats/single_mesh.hpp"
#include "formats/text.hpp"
#include "formats/text_scanner.hpp"

namespace tondo {
namespace {

// The binary form is a title, a count, and for each facet a normal, three corners and two spare bytes.
constexpr std::size_t title_size = 80;
constexpr std::size_t header_size = title_size + sizeof(std::uint32_t);
constexpr std::size_t facet_size = 4 * sizeof(Vec3f) + 2;

std::size_t claimed_facets(Bytes file) { return load_unaligned<std::uint32_t>(&file[title_size]); }

/// The title of a binary file may begin with "solid" too. But its count matches its length, or, if it was cut or
/// padded, still has a top byte below any character of text.
bool is_text(Bytes file) {
    if (!equal_ignoring_case(TextScanner(as_text(file)).word().substr(0, 5), "solid")) return false;
    if (file.size() < header_size) return true;
    return !is_whole_binary_stl(file) && file[header_size - 1] >= '\t';
}

std::vector<Vec3f> read_binary_corners(Bytes file, std::vector<std::string>& warnings) {
    if (file.empty()) fail("the file is empty");
    if (file.size() < header_size) fail("not STL: it does not begin with \"solid\", and is too short to be binary");
    const std::size_t count = claimed_facets(file);
    const std::size_t held = (file.size() - header_size) / facet_size;
    if (held < count)
        fail("as binary STL it claims {} facets but holds {}: it is cut short, or is not STL", count, held);
    if (held > count)
        warnings.push_back(formatted("the header counts {} facets; {} more are left out", count, held - count));

    std::vector<Vec3f> corners = large_vector<Vec3f>(3 * count);
    parallel_ranges(count, std::size_t{1} << 17, [&](std::size_t begin, std::size_t end) {
        for (std::size_t facet = begin; facet < end; ++facet) {
            std::memcpy(&corners[3 * facet], &file[header_size + facet * facet_size + sizeof(Vec3f)],
                        3 * sizeof(Vec3f));
        }
    });
    return corners;
}

void expect(TextScanner& text, std::string_view keyword) {
    const std::string_view found = text.word();
    if (!equal_ignoring_case(found, keyword)) text.fail_on_word(found, excerpt(keyword));
}

/// What follows the word "facet".
void read_facet(TextScanner& text, PositionList& corners) {
    constexpr int normal_words = 4;  // "normal" and three numbers, any of which may be left out
    std::string_view word = text.word();
    for (int skipped = 0; skipped < normal_words && !equal_ignoring_case(word, "outer"); ++skipped) word = text.word();
    if (!equal_ignoring_case(word, "outer")) text.fail_on_word(word, "\"outer loop\"");
    expect(text, "loop");
    for (int corner = 0; corner < 3; ++corner) {
        expect(text, "vertex");
        corners.add(Vec3d{text.number(), text.number(), text.number()});
    }
    expect(text, "endloop");
    expect(text, "endfacet");
}

/// A facet in lower case, with the rest of its first line for the normal.
constexpr auto take_plain_facet = [](TextScanner& text, double* coordinates) {
    if (!text.take_words("facet normal")) return false;
    text.skip_line();
    if (!text.take_words("outer loop")) return false;
    for (int at = 0; at < 9; ++at) {
        if ((at % 3 == 0 && !text.take_words("vertex")) || !text.take_number(coordinates[at])) return false;
    }
    return text.take_words("endloop") && text.take_words("endfacet");
};

/// What follows the word "solid".
void read_solid(TextScanner& text, PositionList& corners) {
    text.rest_of_line();  // its name
    std::string_view word = text.word();
    const std::size_t start = text.position();
    for (std::size_t count = 1; equal_ignoring_case(word, "facet"); word = text.word(), ++count) {
        read_facet(text, corners);
        constexpr std::size_t many = 1000;
        if (count != many) continue;
        const std::size_t likely = (text.whole().size() - start) / ((text.position() - start) / many);
        if (corners.size() == 3 * many) corners.reserve(3 * (likely + likely / 8));
        read_plain_rows<double>(text, SIZE_MAX, 9, "endfacet", take_plain_facet,
                                [&](std::span<const double> values) { corners.add(values); });
    }
    if (equal_ignoring_case(word, "end")) {
        expect(text, "solid");
    } else if (!equal_ignoring_case(word.substr(0, 8), "endsolid")) {
        text.fail_on_word(word, R"("facet" or "endsolid")");
    }
    text.rest_of_line();
}

LocalPositions read_text_corners(std::string_view file) {
    PositionList corners;
    for (TextScanner text(file); !text.at_end();) {
        const std::string_view word = text.word();
        if (!equal_ignoring_case(word.substr(0, 5), "solid")) text.fail_on_word(word, "\"solid\"");
        read_solid(text, corners);
    }
    return corners.take();
}

}  // namespace

bool is_whole_binary_stl(Bytes file) {
    return file.size() >= header_size && file.size() == header_size + claimed_facets(file) * facet_size;
}

Scene read_stl(const ModelFile& file) {
    return file.read_with([](const ModelFile& model) {
        const Bytes bytes = model.bytes().bytes;
        Scene scene{.up = Axis::z};
        LocalPositions corners = is_text(bytes)
                                     ? read_text_corners(as_text(bytes))
                                     : LocalPositions{.positions = read_binary_corners(bytes, scene.warnings)};
        std::vector<Primitive> primitives(1);
        primitives[0].indices = consecutive_indices(corners.positions.size());
        primitives[0].positions = std::move(corners.positions);
        add_single_mesh(scene, model.stem(), std::move(primitives), corners.origin);
        return scene;
    });
}

}  // namespace tondo

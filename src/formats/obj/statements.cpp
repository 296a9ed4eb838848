#include "formats/obj/statements.hpp"

#include <algorithm>
#include <array>

#include "base/fail.hpp"
#include "base/large_vectors.hpp"
#include "base/limits.hpp"
#include "base/parallel.hpp"
#include "formats/text_scanner.hpp"
#include "formats/uv.hpp"
#include "formats/vertex_colors.hpp"

namespace tondo::obj {
namespace {

struct Counts {
    std::size_t positions = 0;
    std::size_t uvs = 0;
    std::size_t normals = 0;
};

/// Where each section starts, and last the end of the text. None starts within a statement.
std::vector<std::size_t> section_starts(std::string_view text) {
    constexpr std::size_t section_bytes = 1 << 19;
    std::vector<std::size_t> starts{0};
    while (starts.back() < text.size()) {
        std::size_t end = text.find('\n', starts.back() + section_bytes);
        const auto is_continued = [&] { return text.substr(end - 3, 3).find('\\') != std::string_view::npos; };
        while (end != std::string_view::npos && is_continued()) end = text.find('\n', end + 1);
        starts.push_back(end == std::string_view::npos ? text.size() : end + 1);
    }
    return starts;
}

[[gnu::flatten]] Counts count_vertices(TextScanner text) {
    Counts counts;
    for (; !text.at_end(); text.skip_line()) {
        if (text.peek() != 'v') continue;
        const std::string_view keyword = text.word();
        counts.positions += keyword == "v" ? 1 : 0;
        counts.uvs += keyword == "vt" ? 1 : 0;
        counts.normals += keyword == "vn" ? 1 : 0;
    }
    return counts;
}

/// Reads one section. Its vertices go straight to their places among those of the file.
class SectionReader {
public:
    SectionReader(TextScanner text, const Counts& before, Statements& file, Section& section)
        : text_(text), seen_(before), first_position_(before.positions), file_(file), section_(section) {}

    /// Returns the colours of its positions, from the first up to the last that has one.
    [[gnu::flatten]] std::vector<Vec4f> read() {
        for (; !text_.at_end(); text_.skip_line()) read_statement(text_.word());
        for (Indices* const list : {&section_.uvs, &section_.normals}) {
            if (!list->empty()) list->resize(section_.positions.size(), no_index);
        }
        return std::move(colors_);
    }

private:
    void read_statement(std::string_view keyword) {
        if (keyword == "v") return read_position();
        if (keyword == "f" || keyword == "l" || keyword == "p") return read_cell(keyword);
        if (keyword == "vt") {
            const double u = number();
            file_.uvs[seen_.uvs++] = uv_from_bottom(u, has_more() ? text_.number() : 0);
        } else if (keyword == "vn") {
            file_.normals[seen_.normals++] = convert<float>(Vec3d{number(), number(), number()});
        }
        using enum Change::Kind;
        constexpr std::array<std::pair<std::string_view, Change::Kind>, 7> changes{{{"o", object},
                                                                                    {"g", group},
                                                                                    {"usemtl", material},
                                                                                    {"mtllib", library},
                                                                                    {"s", smoothing},
                                                                                    {"surf", free_form},
                                                                                    {"curv", free_form}}};
        for (const auto& [name, kind] : changes) {
            if (keyword == name) add_change(kind, text_.rest_of_line());
        }
    }

    void add_change(Change::Kind kind, std::string_view text) {
        section_.changes.push_back({kind, text, section_.sizes.size(), section_.positions.size()});
    }

    /// Whether the statement has another word. A backslash carries it over to the next line.
    bool has_more() {
        if (text_.at_line_end() || text_.peek() == '#') return false;
        if (!text_.take('\\')) return true;
        if (!text_.at_line_end()) text_.fail("a backslash stands before the end of the line");
        return !text_.at_end();
    }

    double number() {
        if (!has_more()) text_.fail("the line ends where a number should be");
        return text_.number();
    }

    /// After x, y and z may come a weight, which only curves use, or a colour with or without alpha.
    void read_position() {
        file_.positions[seen_.positions++] = {number(), number(), number()};
        std::array<float, 4> extras{unstated, unstated, unstated, unstated};
        std::size_t count = 0;
        while (count < extras.size() && has_more()) extras[count++] = static_cast<float>(text_.number());
        if (count < 3) return;
        colors_.resize(seen_.positions - first_position_, {unstated, unstated, unstated, unstated});
        colors_.back() = {extras[0], extras[1], extras[2], extras[3]};
    }

    /// Indices count from 1, or back from the last so far if they are negative.
    std::uint32_t index(std::string_view kind, std::size_t seen, std::size_t total) {
        const std::optional<std::int64_t> written = text_.leading_integer();
        if (!written) text_.fail_on_word(text_.word(), "an index");
        const auto index =
            static_cast<std::size_t>(*written < 0 ? static_cast<std::int64_t>(seen) + *written : *written - 1);
        if (index < total) return static_cast<std::uint32_t>(index);
        // Some exporters name coordinates and normals that they never write.
        if (kind != "vertex" && (total == 0 || *written == 0)) return no_index;
        fail_on_index(kind, *written, *written < 0 ? seen : total);
    }

    [[noreturn, gnu::noinline]] void fail_on_index(std::string_view kind, std::int64_t written,
                                                   std::size_t count) const {
        text_.fail(formatted("there is no {} {}; the file has {}", kind, written, count));
    }

    void add_attribute(Indices& list, std::uint32_t index) const {
        if (index == no_index) return;
        if (list.size() + 1 < section_.positions.size()) list.resize(section_.positions.size() - 1, no_index);
        list.push_back(index);
    }

    void read_cell(std::string_view keyword) {
        if (std::exchange(topology_, keyword[0]) != keyword[0]) add_change(Change::Kind::topology, keyword);
        std::uint32_t size = 0;
        for (; has_more(); ++size) {
            section_.positions.push_back(index("vertex", seen_.positions, file_.positions.size()));
            if (!text_.take('/')) continue;
            const auto is_given = [&] { return text_.peek() > ' ' && text_.peek() != '/'; };
            if (is_given()) add_attribute(section_.uvs, index("texture coordinate", seen_.uvs, file_.uvs.size()));
            if (text_.take('/') && is_given()) {
                add_attribute(section_.normals, index("normal", seen_.normals, file_.normals.size()));
            }
        }
        if (keyword == "f" && size < 3 && text_.peek() == '\0') text_.fail("the file ends within a face");
        section_.sizes.push_back(size);
    }

    TextScanner text_;
    Counts seen_;
    std::size_t first_position_;
    Statements& file_;
    Section& section_;
    std::vector<Vec4f> colors_;
    char topology_ = 0;
};

}  // namespace

Statements read_statements(std::string_view text) {
    const std::vector<std::size_t> starts = section_starts(text);
    const std::size_t count = starts.size() - 1;
    const auto scanner = [&](std::size_t section) {
        return TextScanner(text.substr(0, starts[section + 1]), starts[section]);
    };

    std::vector<Counts> before(count + 1);
    parallel_for(count, [&](std::size_t section) { before[section + 1] = count_vertices(scanner(section)); });
    for (std::size_t section = 1; section <= count; ++section) {
        before[section].positions += before[section - 1].positions;
        before[section].uvs += before[section - 1].uvs;
        before[section].normals += before[section - 1].normals;
    }
    const Counts& total = before.back();
    if (std::max({total.positions, total.uvs, total.normals}) > limits::primitive_size) {
        fail("it has more than {} vertices", limits::primitive_size);
    }

    Statements file;
    file.positions.resize(total.positions);
    file.uvs = large_vector<Vec2f>(total.uvs);
    file.normals = large_vector<Vec3f>(total.normals);
    file.sections.resize(count);
    std::vector<std::vector<Vec4f>> colors(count);
    parallel_for(count, [&](std::size_t section) {
        colors[section] = SectionReader(scanner(section), before[section], file, file.sections[section]).read();
    });
    for (std::size_t section = 0; section < count; ++section) {
        if (colors[section].empty()) continue;
        file.colors.resize(total.positions, {unstated, unstated, unstated, unstated});
        std::ranges::copy(colors[section], &file.colors[before[section].positions]);
    }
    return file;
}

}  // namespace tondo::obj

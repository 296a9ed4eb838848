#include "formats/plain_rows.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

namespace tondo {

std::size_t read_sections(TextScanner& text, std::size_t count, std::string_view row_end,
                          const std::function<void(TextScanner, int, RowEnds&)>& parse,
                          const std::function<void(int, std::size_t)>& take) {
    // A section and its values stay in the cache.
    constexpr std::size_t section_bytes = 1 << 17;
    const std::string_view file = text.whole();
    const std::size_t first = text.position();
    const std::size_t sections = (file.size() - first) / section_bytes + 1;
    const auto start_of = [&](std::size_t section) {
        if (section == 0 || section == sections) return section == 0 ? first : file.size();
        const std::size_t near = first + section * section_bytes;
        const std::size_t found = file.substr(near, section_bytes).find(row_end);
        return found == std::string_view::npos ? found : near + found + row_end.size();
    };

    std::vector<RowEnds> ends(thread_count());
    std::atomic<std::size_t> turn = 0;
    std::atomic<bool> is_over = false;
    std::size_t taken = 0;
    const auto read_section = [&](std::size_t section, int worker) {
        const std::size_t start = start_of(section);
        const std::size_t end = start_of(section + 1);
        const bool is_whole = start <= end && end <= file.size();
        RowEnds own = std::move(ends[worker]);  // apart from the other workers' cache lines
        own.clear();
        if (is_whole) parse(TextScanner(file.substr(0, end), start), worker, own);

        while (turn != section && !is_over) std::this_thread::yield();
        if (is_over) return;
        const std::size_t rows = std::min(own.size(), count - taken);
        take(worker, rows);
        taken += rows;
        if (rows > 0) text = TextScanner(file, own[rows - 1]);
        is_over = taken == count || !is_whole || !TextScanner(file.substr(0, end), text.position()).at_end();
        ends[worker] = std::move(own);
        ++turn;
    };
    // Waking other threads takes longer than a few sections do.
    constexpr std::size_t least_shared = 8;
    with_threads(sections < least_shared ? 1 : 0, [&] {
        parallel_for(count > 0 ? sections : 0, [&](std::size_t section, int worker) {
            try {
                if (!is_over) read_section(section, worker);
            } catch (...) {
                is_over = true;
                throw;
            }
        });
    });
    return taken;
}

std::size_t read_number_lines(TextScanner& text, std::size_t count, std::size_t width,
                              const std::function<void(std::span<const double>)>& take) {
    const auto parse = [width](TextScanner& line, double* values) {
        if (line.at_end()) return false;
        for (double& value : std::span(values, width)) {
            if (line.at_line_end() || !line.take_number(value)) return false;
        }
        return line.at_line_end();
    };
    return read_plain_rows<double>(text, count, width, "\n", parse, take);
}

std::size_t read_triangle_lines(TextScanner& text, std::size_t count, std::size_t vertex_count, Indices& corners) {
    const auto parse = [vertex_count](TextScanner& line, std::uint32_t* indices) {
        if (line.at_end() || !line.take('3')) return false;
        for (int corner = 0; corner < 3; ++corner) {
            if (!line.take(' ') || !line.take_short_index(indices[corner]) || indices[corner] >= vertex_count)
                return false;
        }
        return line.at_line_end();
    };
    return read_plain_rows<std::uint32_t>(text, count, 3, "\n", parse, [&](std::span<const std::uint32_t> indices) {
        corners.insert(corners.end(), indices.begin(), indices.end());
    });
}

}  // namespace tondo

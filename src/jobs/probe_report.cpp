#include "base/fail.hpp"
#include "jobs/json_text.hpp"
#include "render/values.hpp"
#include "tondo/probe.hpp"
#include "tondo/text.hpp"

namespace tondo {
namespace {

std::vector<double> listed(const Vec3d& v) { return {v.x + 0.0, v.y + 0.0, v.z + 0.0}; }

std::string in_columns(std::span<const double> numbers) {
    std::string text;
    for (const double number : numbers) text += formatted(" {:13.7g}", number);
    return text;
}

std::string with_commas(const Vec3d& v) { return formatted("{:.7g}, {:.7g}, {:.7g}", v.x + 0.0, v.y + 0.0, v.z + 0.0); }

std::string matrix_name(const PointProbe& probe, std::size_t step) {
    return probe.steps[step].space + "_from_" + probe.steps[step - 1].space;
}

template <class Value>
std::optional<Value> parse_question(std::string_view flag, const std::string& text) {
    if (text.empty()) return std::nullopt;
    return within<UsageError>(flag, [&] {
        Value value{};
        parse(text, value);
        check(value, Range::coordinates());
        return value;
    });
}

}  // namespace

std::string to_text(const PointProbe& probe) {
    std::string text;
    for (const ProbeStep& step : probe.steps) text += formatted("{:<7}{}\n", step.space, in_columns(step.point));
    text += formatted("The point is {} the picture. Clip space reaches from a depth of {:.7g} to {:.7g}.\n",
                      probe.is_in_picture ? "in" : "outside", probe.near, probe.far);
    for (std::size_t step = 0; step < probe.steps.size(); ++step) {
        if (!probe.steps[step].matrix) continue;
        text += formatted("\n{}\n", matrix_name(probe, step));
        for (const auto& row : *probe.steps[step].matrix) text += formatted("{:7}{}\n", "", in_columns(row));
    }
    return text;
}

std::string to_text(const PixelProbe& probe) {
    std::string text = formatted("The ray of pixel {}, {} starts at {} and runs along {}.\n", probe.pixel.x,
                                 probe.pixel.y, with_commas(probe.origin), with_commas(probe.direction));
    if (probe.hits.empty()) return text + "It meets no surface.\n";
    text += formatted("{:>14}{:>14}{:>14}{:>14}  {:<7}{:>9}{:>6}  {}\n", "depth", "x", "y", "z", "side", "triangle",
                      "id", "object");
    for (const ProbeHit& hit : probe.hits) {
        text += formatted("{}{}  {:<7}{:>9}{:>6}  {}\n", in_columns({&hit.depth, 1}), in_columns(listed(hit.position)),
                          hit.is_culled  ? "culled"
                          : hit.is_front ? "front"
                                         : "back",
                          hit.triangle, hit.id, json_string(inert(hit.object)));
    }
    return text;
}

std::string to_json(const PointProbe& probe) {
    JsonObject json;
    JsonObject matrices;
    for (std::size_t index = 0; index < probe.steps.size(); ++index) {
        const ProbeStep& step = probe.steps[index];
        json.add_json(step.space, json_numbers(step.point));
        if (!step.matrix) continue;
        std::vector<std::vector<double>> rows;
        for (const auto& row : *step.matrix) rows.emplace_back(row.begin(), row.end());
        matrices.add_json(matrix_name(probe, index), json_rows(rows));
    }
    json.add_json("in_picture", probe.is_in_picture ? "true" : "false").add("near", probe.near).add("far", probe.far);
    return json.add_json("matrices", matrices.text()).text();
}

std::string to_json(const PixelProbe& probe) {
    std::vector<std::string> hits;
    for (const ProbeHit& hit : probe.hits) {
        JsonObject json;
        json.add("depth", hit.depth).add("distance", hit.distance);
        json.add_json("position", json_numbers(listed(hit.position)))
            .add_json("normal", json_numbers(listed(hit.normal)));
        json.add("id", hit.id).add("object", hit.object).add("material", hit.material);
        json.add("instance", hit.instance).add("primitive", hit.primitive).add("triangle", hit.triangle);
        json.add_json("barycentrics", json_numbers(listed(hit.barycentrics)));
        json.add_json("front", hit.is_front ? "true" : "false").add_json("culled", hit.is_culled ? "true" : "false");
        hits.push_back(json.text());
    }
    JsonObject json;
    json.add_json("pixel", json_numbers({probe.pixel.x, probe.pixel.y}));
    json.add_json("origin", json_numbers(listed(probe.origin)))
        .add_json("direction", json_numbers(listed(probe.direction)));
    return json.add_json("hits", json_list(hits)).text();
}

std::string run_probe(const Loader& loader, const ProbeQuestions& questions) {
    const auto point = parse_question<Vec3d>("--point", questions.point);
    auto pixel = parse_question<Vec2d>("--pixel", questions.pixel);
    if (!point && !questions.object.empty()) throw UsageError("--object names the space of a --point: give one");
    if (!point && !pixel)
        pixel = convert<double>(Vec2<int>{loader.options().size.width, loader.options().size.height} / 2);

    LoadedScene loaded = loader.load();
    const Probe probe(std::move(loaded.scene), loaded.options,
                      loader.views().empty() ? std::nullopt : std::optional(loader.views().front()));
    JsonObject json;
    std::string text;
    const auto answer = [&](std::string_view key, const auto& result) {
        json.add_json(key, to_json(result));
        text += (text.empty() ? "" : "\n") + to_text(result);
    };
    if (point) answer("point", probe.follow(*point, questions.object));
    if (pixel) answer("ray", probe.look_through(*pixel));
    return questions.wants_json ? json.text() + '\n' : text;
}

}  // namespace tondo

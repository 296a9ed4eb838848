#include <atomic>

#include "bindings.hpp"
#include "tondo/batch.hpp"
#include "tondo/render_job.hpp"

namespace tondo::python {
namespace {

using Paths = std::vector<std::filesystem::path>;

using Rows = nb::ndarray<nb::numpy, float>;

/// Ends work on other threads with an `Error`.
struct Stop {
    std::shared_ptr<std::atomic<bool>> is_set = std::make_shared<std::atomic<bool>>(false);

    ProgressMonitor monitor() const {
        return [is_stopped = is_set, signals = signal_monitor()](double done) {
            if (*is_stopped) throw Error("the run was stopped");
            return signals(done);
        };
    }
};

std::vector<Rows> sample_share(RenderJob& job, std::size_t picture, int index, int count, const Stop& stop) {
    SampledShare share;
    {
        const ReleasedGil without_gil;
        share = job.sample_share(picture, index, count, stop.monitor());
    }
    std::vector<Rows> arrays;
    for (Image<float>& image : share) arrays.push_back(nb::cast<Rows>(array_owning(std::move(image))));
    return arrays;
}

Frame join_shares(RenderJob& job, std::size_t picture, const std::vector<std::vector<InputArray<float>>>& arrays) {
    std::vector<SampledShare> shares(arrays.size());
    for (std::size_t share = 0; share < shares.size(); ++share)
        std::ranges::transform(arrays[share], std::back_inserter(shares[share]), image_from<float>);
    const ReleasedGil without_gil;
    return job.join_shares(picture, shares);
}

void bind_render_job(nb::module_& module) {
    nb::class_<RenderJob>(module, "RenderJob")
        .def(nb::init<const Paths&, const std::vector<Setting>&>(), WithoutGil())
        .def_prop_ro("warnings", &RenderJob::warnings)
        .def_prop_ro("output", [](const RenderJob& job) { return job.options().output; })
        .def_prop_ro("writes_in_order", &RenderJob::writes_in_order)
        .def("picture_count", &RenderJob::picture_count, WithoutGil())
        .def(
            "render",
            [](RenderJob& self, std::size_t picture, const Stop& stop) { return self.render(picture, stop.monitor()); },
            WithoutGil())
        .def("most_shares", &RenderJob::most_shares, WithoutGil())
        .def("sample_share", &sample_share)
        .def("join_shares", &join_shares)
        .def("write", &RenderJob::write, WithoutGil())
        .def("finish", &RenderJob::finish, WithoutGil())
        .def("files_written", &RenderJob::files_written, WithoutGil())
        .def("stats_json", [](const RenderJob& self) { return to_json(self.stats()); });
}

void bind_batch(nb::module_& module) {
    nb::class_<BatchModel>(module, "BatchModel")
        .def(nb::init<std::filesystem::path, std::string>())
        .def_ro("file", &BatchModel::file)
        .def_ro("name", &BatchModel::name);
    nb::class_<BatchSummary>(module, "BatchSummary", "How many models of a batch went which way.")
        .def_ro("rendered", &BatchSummary::rendered)
        .def_ro("up_to_date", &BatchSummary::up_to_date)
        .def_ro("failed", &BatchSummary::failed)
        .def_ro("records", &BatchSummary::records, "The JSON Lines file that says how each went.")
        .def("__repr__", [](const BatchSummary& self) { return to_string(self); });
    nb::class_<Batch>(module, "Batch")
        .def(nb::init<const Paths&, std::vector<Setting>, std::function<void(const std::string&)>>(), WithoutGil())
        .def("pending", &Batch::pending)
        .def(
            "run", [](Batch& self) { self.run(signal_monitor()); }, WithoutGil())
        .def("record", &Batch::record)
        .def("record_lost", &Batch::record_lost)
        .def("finish", &Batch::finish, WithoutGil());
    module.def(
        "render_model",
        [](const BatchModel& model, const std::vector<Setting>& settings, const std::filesystem::path& folder,
           const Stop& stop) { return render_model(model, settings, folder, stop.monitor()); },
        WithoutGil());
}

}  // namespace

void bind_jobs(nb::module_& module) {
    nb::class_<Stop>(module, "Stop")
        .def(nb::init())
        .def("set", [](Stop& self) { *self.is_set = true; })
        .def("is_set", [](const Stop& self) { return self.is_set->load(); });
    bind_render_job(module);
    bind_batch(module);
}

}  // namespace tondo::python

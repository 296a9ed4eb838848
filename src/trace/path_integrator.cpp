#include "base/parallel.hpp"
#include "trace/integrator.hpp"
#include "trace/rounds.hpp"

namespace tondo {
namespace {

class PathIntegrator : public Integrator {
public:
    explicit PathIntegrator(const Exposure& exposure) : exposure_(exposure) {}

    int begin_round(int done, int most) override { return path_round_size(done, most); }
    void sample(const Job& job, int worker) override {
        workers_.get(worker, exposure_).add_samples(job.blocks, job.samples);
    }
    std::uint64_t ray_count() const override { return workers_.ray_count(); }

private:
    const Exposure& exposure_;
    Workers<Wavefront> workers_{thread_count()};
};

}  // namespace

std::unique_ptr<Integrator> make_path_integrator(Exposure& exposure) {
    return std::make_unique<PathIntegrator>(exposure);
}

}  // namespace tondo

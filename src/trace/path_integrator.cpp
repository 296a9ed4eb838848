#include "base/parallel.hpp"
#include "trace/integrator.hpp"

namespace tondo {
namespace {

class PathIntegrator : public Integrator {
public:
    explicit PathIntegrator(const Exposure& exposure) : exposure_(exposure) {}

    /// The first rounds are short, so that there is soon a whole picture and a guess at each pixel's brightness.
    int begin_round(int done, int most) override {
        return std::min(done == 0 ? 1 : done == 1 ? 3 : done == 4 ? 12 : done < 64 ? 16 : 32, most);
    }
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

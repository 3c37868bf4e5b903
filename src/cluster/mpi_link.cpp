#include <mpi.h>
#include <sched.h>

#include <chrono>
#include <thread>

#include "core/error.h"
#include "core/link.h"

namespace blindspot {
namespace {

using namespace std::chrono_literals;

/// MPI counts in ints.
constexpr std::size_t kMostAtOnce = 1 << 28;

/// MPI's own waiting spins. This sleeps for an eighth of the time that it has waited, and so adds no more.
void wait_until(const std::function<void(int* done)>& test) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (int done = 0; test(&done), done == 0;) {
    const Clock::duration waited = Clock::now() - start;
    waited < 200us ? std::this_thread::yield()
                   : std::this_thread::sleep_for(std::min<Clock::duration>(waited / 8, 2ms));
  }
}

void wait_for(MPI_Request& request) {
  wait_until([&](int* done) { MPI_Test(&request, done, MPI_STATUS_IGNORE); });
}

/// Each core that this process may use counts as one over the number of ranks that may use it.
int share_of_cores(MPI_Comm machine) {
  cpu_set_t mine{};
  sched_getaffinity(0, sizeof mine, &mine);
  std::vector<int> users(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &mine) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
  double share = 0;
  for (int core = 0; core < CPU_SETSIZE; ++core) share += CPU_ISSET(core, &mine) ? 1.0 / users[core] : 0;
  return std::max(1, static_cast<int>(share + 1e-6));
}

/// An error in a call ends the job, which is MPI's default.
class MpiLink : public Link {
 public:
  MpiLink() {
    int level = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    if (level < MPI_THREAD_SERIALIZED) throw Error("this MPI library was built without threads");
    MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &place_.size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &place_.local_rank);
    place_.cores = share_of_cores(machine);
    MPI_Comm_free(&machine);
  }

  Place place() const override { return place_; }

  std::string broadcast(std::string bytes) override {
    std::uint64_t size = bytes.size();
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD, &request);
    wait_for(request);
    bytes.resize(size);
    for (std::size_t at = 0; at < size; at += kMostAtOnce)
      MPI_Bcast(&bytes[at], std::min(kMostAtOnce, size - at), MPI_BYTE, 0, MPI_COMM_WORLD);
    return bytes;
  }

  /// The blocking call has the better algorithms, and does not spin for long once all ranks are there.
  void sum(std::span<float> values) override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    wait_for(request);
    for (std::size_t at = 0; at < values.size(); at += kMostAtOnce) {
      MPI_Allreduce(MPI_IN_PLACE, &values[at], std::min(kMostAtOnce, values.size() - at), MPI_FLOAT, MPI_SUM,
                    MPI_COMM_WORLD);
    }
  }

  void send(int rank, std::string_view bytes) override {
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Isend(bytes.data(), bytes.size(), MPI_BYTE, rank, 0, MPI_COMM_WORLD, &request);
    wait_for(request);
  }

  std::pair<std::string, int> receive() override {
    MPI_Status status;
    wait_until([&](int* done) { MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, done, &status); });
    int size = 0;
    MPI_Get_count(&status, MPI_BYTE, &size);
    std::string bytes(size, '\0');
    MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return {std::move(bytes), status.MPI_SOURCE};
  }

  void close(int status) override { status == 0 ? MPI_Finalize() : MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  Place place_;
};

}  // namespace
}  // namespace blindspot

blindspot::Link* blindspot_open_link() {
  return new blindspot::MpiLink();
}

#pragma once

#include <span>
#include <string>
#include <utility>

namespace blindspot {

/// Where a process stands among those of its job.
struct Place {
  int rank = 0;
  int size = 1;
  int local_rank = 0;  ///< Among the ranks on its machine.
  int cores = 0;       ///< Its share of the cores that it may run on; 0 if it has them to itself.
};

/// How the ranks of a job reach each other. One thread at a time may call it, and waiting takes no core.
class Link {
 public:
  virtual ~Link() = default;

  virtual Place place() const = 0;

  /// Every rank calls these two, in the same order. The first returns rank 0's bytes.
  virtual std::string broadcast(std::string bytes) = 0;
  virtual void sum(std::span<float> values) = 0;

  virtual void send(int rank, std::string_view bytes) = 0;
  /// The next message from any rank, and that rank.
  virtual std::pair<std::string, int> receive() = 0;

  /// With a status of 0 this rank leaves the job. With any other, all ranks are ended.
  virtual void close(int status) = 0;
};

}  // namespace blindspot

/// The entry point of libblindspot_mpi.so.
extern "C" blindspot::Link* blindspot_open_link();

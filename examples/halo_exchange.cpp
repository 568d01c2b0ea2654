// Heat spreads over a plate that is cut into strips, with one MPI rank and one device for each.
// Neighbours swap their edge rows while the devices work on the rows between.
//
//   OMPI_CXX=falx++ mpicxx -O2 halo_exchange.cpp -o halo_exchange && mpirun -n 2 ./halo_exchange
#include <mpi.h>
#include <sycl/sycl.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <vector>

constexpr int columns = 128, rows_per_rank = 32, steps = 50;
/// A strip has a row above and a row below for its neighbours' edges: its halo.
constexpr int strip_cells = (rows_per_rank + 2) * columns;
constexpr double pi = 3.14159265358979323846;

/// The ranks on one machine take its best devices in turn.
sycl::device own_device() {
  MPI_Comm machine;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int local_rank = 0;
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  const std::vector<sycl::device> devices = sycl::device().get_platform().get_devices();
  return devices[local_rank % devices.size()];
}

/// Makes each cell of some rows the mean of its four neighbours. Columns wrap around.
void relax(sycl::queue &queue, const double *from, double *to, int first_row, int rows) {
  queue.parallel_for(sycl::range<2>(rows, columns), [=](sycl::id<2> cell) {
    const std::size_t row = (first_row + cell[0]) * columns, column = cell[1];
    to[row + column] =
        (from[row - columns + column] + from[row + columns + column] +
         from[row + (column + columns - 1) % columns] + from[row + (column + 1) % columns]) /
        4;
  });
}

/// One step. `edges` is four rows of host memory, so that MPI need not know the device's.
void advance(sycl::queue &queue, double *from, double *to, double *edges, int above, int below) {
  double *top = edges, *bottom = top + columns;
  double *from_above = bottom + columns, *from_below = from_above + columns;
  queue.copy(from + columns, top, columns);
  sycl::event copied = queue.copy(from + rows_per_rank * columns, bottom, columns);
  relax(queue, from, to, 2, rows_per_rank - 2);

  copied.wait_and_throw();
  MPI_Sendrecv(top, columns, MPI_DOUBLE, above, 0, from_below, columns, MPI_DOUBLE, below, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(bottom, columns, MPI_DOUBLE, below, 1, from_above, columns, MPI_DOUBLE, above, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);

  queue.copy(from_above, from, columns);
  queue.copy(from_below, from + (rows_per_rank + 1) * columns, columns);
  relax(queue, from, to, 1, 1);
  relax(queue, from, to, rows_per_rank, 1);
}

/// Starts from one wave, which each step only scales. Returns the largest error in this strip.
double simulate(sycl::queue &queue, int rank, int ranks) {
  const double down = 2 * pi / (ranks * rows_per_rank), across = 2 * pi / columns;
  std::vector<double> start(strip_cells), end(strip_cells);
  for (int cell = columns; cell < strip_cells - columns; ++cell) {
    const int row = rank * rows_per_rank + cell / columns;
    start[cell] = std::sin(down * row + across * (cell % columns));
  }

  double *from = sycl::malloc_device<double>(strip_cells, queue);
  double *to = sycl::malloc_device<double>(strip_cells, queue);
  double *edges = sycl::malloc_host<double>(4 * columns, queue);
  if (!from || !to || !edges)
    throw std::runtime_error("out of device memory");
  queue.copy(start.data(), from, strip_cells);
  for (int step = 0; step < steps; ++step) {
    advance(queue, from, to, edges, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
    std::swap(from, to);
  }
  queue.copy(from, end.data(), strip_cells).wait_and_throw();
  for (double *memory : {from, to, edges})
    sycl::free(memory, queue);

  const double decay = std::pow((std::cos(down) + std::cos(across)) / 2, steps);
  double error = 0;
  for (int cell = columns; cell < strip_cells - columns; ++cell)
    error = std::max(error, std::abs(end[cell] - decay * start[cell]));
  return error;
}

int main(int count, char **arguments) try {
  // Falx has threads of its own, and none of them calls MPI.
  int threading = 0, rank = 0, ranks = 0;
  MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &threading);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  sycl::queue queue(own_device(), sycl::property::queue::in_order{});
  std::printf("Rank %d runs on %s\n", rank,
              queue.get_device().get_info<sycl::info::device::name>().c_str());
  double error = simulate(queue, rank, ranks);
  MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("%d ranks, %d steps: the largest error is %.1e\n", ranks, steps, error);
  MPI_Finalize();
  return error < 1e-12 ? 0 : 1;
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return MPI_Abort(MPI_COMM_WORLD, 1);
}

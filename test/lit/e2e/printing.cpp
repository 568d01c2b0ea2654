// What sycl::stream and printf print, and that it is there by the time a wait returns.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

#include <algorithm>
#include <string>
#include <unistd.h>

namespace oneapi = sycl::ext::oneapi::experimental;

/// What `action` writes to a file descriptor.
template <typename Action> std::string capture(int descriptor, Action action) {
  std::FILE *file = std::tmpfile();
  const int saved = dup(descriptor);
  dup2(fileno(file), descriptor);
  action();
  std::fflush(nullptr);
  dup2(saved, descriptor);
  close(saved);

  std::string text;
  std::rewind(file);
  for (int letter; (letter = std::fgetc(file)) != EOF;)
    text += char(letter);
  std::fclose(file);
  return text;
}

template <typename Action> void expect_output(const std::string &wanted, Action action) {
  const std::string got = capture(STDOUT_FILENO, action);
  if (got != wanted)
    std::fprintf(stderr, "wanted:\n%s\ngot:\n%s\n", wanted.c_str(), got.c_str());
  EXPECT(got == wanted);
}

void stream_formats(sycl::queue &queue) {
  const auto describe = [](sycl::handler &group) {
    const sycl::stream out(1024, 128, group);
    group.parallel_for(sycl::range(1, 1), [=](sycl::item<2> it) {
      char name[] = "text";
      out << name << ' ' << -12 << ' ' << ~0ull << ' ' << true << ' ' << 1.5f << ' ' << 1e100 << ' '
          << sycl::half(0.25f) << ' ' << reinterpret_cast<int *>(0x40) << sycl::endl;
      out << sycl::hex << short(-1) << ' ' << sycl::showbase << 255 << ' ' << sycl::oct << 8 << ' ';
      out << 255 << ' ' << sycl::showpos << sycl::setw(4) << 7 << ' ' << 7u << sycl::endl;
      out << sycl::setprecision(2) << sycl::fixed << 3.14159 << ' ' << sycl::scientific << 1234.5
          << ' ' << sycl::hexfloat << 1.5 << sycl::flush << '\n';
      const sycl::char4 bytes(1, 2, 3, 4);
      out << bytes << bytes.swizzle<3, 0>() << sycl::marray<float, 2>(0.5f, 2) << '\n' << it;
    });
  };
  expect_output("text -12 18446744073709551615 true 1.5 1e+100 0.25 0x40\n"
                "ffff 0xff 010 255   +7    7\n"
                "3.14 1.23e+03 0x1.8p+0\n"
                "{1, 2, 3, 4}{4, 1}{0.5, 2}\n"
                "item(id: {0, 0}, range: {1, 1})",
                [&] { queue.submit(describe).wait(); });
}

void printf_formats(sycl::queue &queue) {
  const auto print = [] {
    oneapi::printf("%d|%5u|%-4x|%hhd|%lld|%zu|%c|%%|", -3, 7u, 255, 511, -(1ll << 40), sizeof(int),
                   'z');
    oneapi::printf("%.2f|%8.1e|%g|%*d|%.*s|%p|%s\n", 0.125f, 1500.0, sycl::half(2), 3, 4, 2, "abc",
                   reinterpret_cast<const char *>(0x40), "end");
  };
  const std::string wanted = capture(STDOUT_FILENO, print);
  EXPECT(wanted == "-3|    7|ff  |-1|-1099511627776|4|z|%|0.12| 1.5e+03|2|  4|ab|0x40|end\n");
  expect_output(wanted, [&] { queue.single_task(print).wait(); });

  // A conversion without a fitting argument appears as it was written.
  expect_output("%s %f %n 4 %d %", [&] {
    queue.single_task([] { oneapi::printf("%s %f %n %d %d %", 1, 2, 3, 4); }).wait();
  });
}

/// Lines do not mix, each work-item's stay in order, and so do two streams'.
void many_work_items(sycl::queue &queue) {
  constexpr int items = 100;
  const std::string text = capture(STDOUT_FILENO, [&] {
    queue.submit([](sycl::handler &group) {
      const sycl::stream out(4096, 32, group), other(1024, 32, group);
      group.parallel_for(sycl::nd_range<1>(items, 50), [=](sycl::nd_item<1> it) {
        const std::size_t self = it.get_global_id(0);
        out << "<a" << self;
        other << "<c" << self << ">" << sycl::endl;
        sycl::group_barrier(it.get_group());
        out << ">" << sycl::endl << "<b" << self << ">\n";
        oneapi::printf("<d%zu%s>\n", self, "");
      });
    });
    queue.wait();
  });
  EXPECT(std::count(text.begin(), text.end(), '\n') == 4 * items);
  for (int i = 0; i < items; ++i) {
    const auto find = [&](std::string tag) { return text.find(tag + std::to_string(i) + ">\n"); };
    EXPECT(find("<a") < find("<b") && std::max({find("<b"), find("<c"), find("<d")}) < text.size());
  }
}

void many_kernels(sycl::queue &queue) {
  std::string wanted;
  for (int i = 0; i < 30; ++i)
    wanted += std::to_string(i) + ",";
  expect_output(wanted, [&] {
    sycl::buffer<int> last{sycl::range(1)};
    for (int i = 0; i < 30; ++i)
      queue.submit([&](sycl::handler &group) {
        const sycl::accessor written(last, group);
        if (i % 3 == 0)
          group.single_task(
              [=, out = sycl::stream(8, 8, group)] { out << (written[0] = i) << ','; });
        else
          group.single_task([=] { oneapi::printf("%d,", written[0] = i); });
      });
    last.get_host_access();
  });
}

void full_log(sycl::queue &queue) {
  constexpr int items = 8000;
  std::string text;
  const std::string warning = capture(STDERR_FILENO, [&] {
    text = capture(STDOUT_FILENO, [&] {
      queue.submit([](sycl::handler &group) {
        const sycl::stream out(10, 10, group);
        group.parallel_for(items, [=](sycl::id<1>) { out << 'x'; });
      });
      queue.wait();
    });
  });
  EXPECT(text.size() >= 10 && text.size() < items);
  EXPECT(warning.find(" " + std::to_string(items - text.size()) + " values were dropped") !=
         warning.npos);
}

int main() {
  sycl::queue queue{sycl::property::queue::in_order()};
  stream_formats(queue);
  printf_formats(queue);
  many_work_items(queue);
  full_log(queue);
  many_kernels(queue);

  queue.submit([](sycl::handler &group) {
    const sycl::stream out(64, 16, group), copy = out;
    EXPECT(out.size() == 64 && out == copy && out != sycl::stream(64, 16, group));
    EXPECT(test::throws(sycl::errc::feature_not_supported, [&] { out << 1; }));
  });
}

// Images work from the host and from host tasks, and a kernel cannot have one.
// RUN: %falx -O2 --offload-arch=gfx942,gfx1100 %s -o %t && %t
#include "check.hpp"

using namespace sycl;

template <typename T> bool same(vec<T, 4> a, vec<T, 4> b) { return all(a == b); }

void unsampled(queue &q) {
  // Two rows of two pixels, with a gap of one pixel after each.
  std::uint8_t bytes[24] = {};
  bytes[8] = 99;
  {
    unsampled_image<2> image(bytes, image_format::b8g8r8a8_unorm, range(2, 2), range(12),
                             property::image::use_host_ptr());
    EXPECT(image.size() == 4 && image.byte_size() == 24 && image.get_pitch() == range(12));
    EXPECT(image.has_property<property::image::use_host_ptr>());
    q.submit([&](handler &group) {
      const auto pixels =
          image.get_access<float4, access_mode::write, image_target::host_task>(group);
      group.host_task([=] {
        pixels.write(int2(1, 1), float4(1, 0.5f, -3, 7));
        pixels.write(int2(2, 0), float4(1));
      });
    });
    const host_unsampled_image_accessor<const float4, 2> pixels =
        image.get_host_access<float4, access_mode::read>();
    EXPECT(same(pixels.read(int2(1, 1)), float4(1, float(128 / 255.0), 0, 1)));
  }
  EXPECT(bytes[16] == 0 && bytes[17] == 128 && bytes[18] == 255 && bytes[19] == 255);
  EXPECT(bytes[8] == 99);

  unsampled_image<3> volume(image_format::r16g16b16a16_sint, range(2, 3, 4));
  EXPECT(volume.get_pitch() == range(16, 48) && volume.byte_size() == 192);
  const auto voxels = volume.get_host_access<int4>();
  voxels.write(int4(1, 2, 3, 0), int4(-5, 70000, -70000, 9));
  EXPECT(same(voxels.read(int4(1, 2, 3, 0)), int4(-5, 32767, -32768, 9)));

  EXPECT(test::throws(errc::invalid, [] {
    unsampled_image<2>(image_format::r8g8b8a8_uint, range(4, 4), range(15));
  }));
}

float sample(addressing_mode addressing, filtering_mode filtering, float x) {
  const float4 row[] = {float4(10), float4(20), float4(30), float4(40)};
  sampled_image<1> image(row, image_format::r32g32b32a32_sfloat,
                         {addressing, coordinate_normalization_mode::normalized, filtering},
                         range(4));
  return image.get_host_access<float4>().read(x)[2];
}

int main() {
  queue q;
  unsampled(q);

  EXPECT(sample(addressing_mode::none, filtering_mode::nearest, 0.3f) == 20);
  EXPECT(sample(addressing_mode::none, filtering_mode::linear, 0.4375f) == 22.5f);
  EXPECT(sample(addressing_mode::clamp, filtering_mode::linear, 0) == 5);
  EXPECT(sample(addressing_mode::clamp_to_edge, filtering_mode::nearest, 2) == 40);
  EXPECT(sample(addressing_mode::repeat, filtering_mode::linear, 0) == 25);
  EXPECT(sample(addressing_mode::mirrored_repeat, filtering_mode::nearest, -0.3f) == 20);

  EXPECT(!q.get_device().has(aspect::image));
  unsampled_image<1> image(image_format::r8g8b8a8_uint, range(1));
  EXPECT(test::throws(errc::feature_not_supported, [&] {
    q.submit([&](handler &group) {
      const auto pixels = image.get_access<uint4, access_mode::write>(group);
      group.single_task([=] { pixels.write(0, uint4(1)); });
    });
  }));
}

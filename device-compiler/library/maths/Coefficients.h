// Made by coefficients.sollya. Do not edit.
//
// A constant is an array of parts whose sum it is, and a polynomial one of coefficients, from the
// lowest power up. The variable of a polynomial is z = r^2 if its comment has a z, and otherwise r.
// Its error is given as a share of the largest error of one rounding.
#pragma once

namespace falx::maths {

template <typename T> struct Coefficients;

template <> struct Coefficients<float> {
  static constexpr float HalfPi[] = {0x1.921fb4p0f, 0x1.4442dp-24f, 0x1.846988p-48f};
  /// (sin(r) / r - 1) / z. Error 7%.
  static constexpr float Sine[] = {-0x1.555544p-3f, 0x1.1106bep-7f, -0x1.9918p-13f};
  /// (cos(r) - 1) / z. Error 1%.
  static constexpr float Cosine[] = {-0x1p-1f, 0x1.55554ep-5f, -0x1.6c0e4ap-10f, 0x1.9a7124p-16f};
  /// (r cot(r) - 1) / z. Error 13%.
  static constexpr float Cotangent[] = {-0x1.555542p-2f, -0x1.6c2906p-6f, -0x1.12bc0cp-9f,
                                        -0x1.04897p-12f};
  /// (asin(r) / r - 1) / z. Error 9%.
  static constexpr float Arcsine[] = {0x1.5555cap-3f, 0x1.330172p-4f, 0x1.748922p-5f,
                                      0x1.8bc004p-6f, 0x1.59c394p-5f};
  /// (atan(r) / r - 1) / z. Error 33%.
  static constexpr float Arctangent[] = {-0x1.5554e6p-2f, 0x1.997aeep-3f,  -0x1.231c04p-3f,
                                         0x1.b56e2ep-4f,  -0x1.368c6ap-4f, 0x1.64e91p-5f,
                                         -0x1.0fd1f6p-6f, 0x1.863476p-9f};
  static constexpr float Ln2[] = {0x1.62e42ep-1f, 0x1.efa39ep-25f};
  static constexpr float ShortLn2[] = {0x1.62e4p-1f, 0x1.7f7d1cp-20f};
  static constexpr float Ln10[] = {0x1.26bb1ap1f, 0x1.bb555p-23f};
  static constexpr float Log2OfE[] = {0x1.715476p0f, 0x1.4ae0bep-26f};
  static constexpr float Log2Of10[] = {0x1.a934fp1f, 0x1.2f346ep-24f};
  static constexpr float Log10OfE[] = {0x1.bcb7bp-2f, 0x1.526e5p-26f};
  static constexpr float Log10Of2[] = {0x1.344134p-2f, 0x1.09f79ep-26f};
  /// (e^r - 1 - r) / r^2. Error 25%.
  static constexpr float Exp[] = {0x1p-1f, 0x1.5554acp-3f, 0x1.5554dap-5f, 0x1.122a4ap-7f,
                                  0x1.6d5decp-10f};
  /// (2^r - 1) / r. Error 24%.
  static constexpr float Exp2[] = {0x1.62e43p-1f,  0x1.ebfbep-3f,   0x1.c6af9cp-5f,
                                   0x1.3b2a46p-7f, 0x1.5ef5d6p-10f, 0x1.4427a2p-13f};
  /// (sinh(r) / r - 1) / z. Error 23%.
  static constexpr float Sinh[] = {0x1.5554bp-3f, 0x1.122794p-7f};
  /// (cosh(r) - 1) / z. Error 1%.
  static constexpr float Cosh[] = {0x1p-1f, 0x1.5555p-5f, 0x1.6d3074p-10f};
  /// (r coth(r) - 1) / z. Error 8%.
  static constexpr float Coth[] = {0x1.55551ep-2f, -0x1.6aa3b6p-6f};
  /// (tanh(r) / r - 1) / z. Error 5%.
  static constexpr float Tanh[] = {-0x1.55553ep-2f, 0x1.1109bep-3f, -0x1.b89aa2p-5f, 0x1.54c27p-6f,
                                   -0x1.827e76p-8f};
  /// (log(1 + r) - r) / r^2. Error 11%.
  static constexpr float Log[] = {-0x1.fffffcp-2f, 0x1.555548p-2f, -0x1.00034p-2f,
                                  0x1.99a71p-3f,   -0x1.544a1p-3f, 0x1.224684p-3f,
                                  -0x1.0e2186p-3f, 0x1.090098p-3f, -0x1.3ea8c2p-4f};
  /// (2 atanh(r / 2) / r - 1 - z / 12) / z^2. Error 2%.
  static constexpr float AtanhTail[] = {0x1.999ap-7f, 0x1.245278p-9f, 0x1.dfa37ep-12f};
  /// (1 - r)^(-1/3). Error 26%.
  static constexpr float InverseCubeRoot[] = {0x1.ffff82p-1f, 0x1.5551ep-2f, 0x1.cb65eep-3f,
                                              0x1.679388p-3f};
  /// erf(r) / r - 1, in z. Error 3%.
  static constexpr float ErfNear[] = {0x1.06eba8p-3f,  -0x1.81274p-2f, 0x1.ce2d52p-4f,
                                      -0x1.b7fec4p-6f, 0x1.542fecp-8f, -0x1.a5197ap-11f,
                                      0x1.4c5cb4p-14f};
  /// log2(erfc(r)) / r, from 1. Error 7%.
  static constexpr float ErfFar[] = {-0x1.a0c84cp0f, -0x1.d5a81p-1f, -0x1.369df4p-3f,
                                     0x1.0d8b0ep-5f, -0x1.2d93cp-8f, 0x1.3f2d34p-12f};
  /// log2(erfc(r)) / r. Error 11%.
  static constexpr float Erf[] = {-0x1.a0be84p0f,  -0x1.d63ebep-1f,  -0x1.2faceep-3f,
                                  0x1.c4d93ap-6f,  0x1.c7bfa8p-13f,  -0x1.396d66p-9f,
                                  0x1.dadba6p-11f, -0x1.5fd29ep-13f, 0x1.b90ba4p-17f};
  /// (a + 4) e^(a^2) erfc(a), where r = a / (a + 4) - 1/2. Error 72%.
  static constexpr float Erfc[] = {0x1.18932cp0f, -0x1.f3fe3cp0f, 0x1.8be198p1f, -0x1.14e938p2f,
                                   0x1.52dfa2p2f, -0x1.6487f4p2f, 0x1.364948p2f, -0x1.b3f55p1f,
                                   0x1.f3e936p0f, 0x1.a3a89cp-1f};
  /// lgamma(2 + r) / r. Error 56%.
  static constexpr float LogGamma[] = {0x1.b0ee6p-2f,    0x1.4a34ccp-2f,  -0x1.13df9cp-4f,
                                       0x1.51347ep-6f,   -0x1.e467cp-8f,  0x1.7992cap-9f,
                                       -0x1.2f6aeap-10f, 0x1.290b28p-11f, -0x1.3f931p-12f};
  /// (1 / gamma(1 + r) - 1) / r. Error 6%.
  static constexpr float InverseGamma[] = {0x1.2788dp-1f,  -0x1.4fcf42p-1f, -0x1.5817e8p-5f,
                                           0x1.551334p-3f, -0x1.598868p-5f, -0x1.3bf776p-7f,
                                           0x1.d1a7a2p-8f, -0x1.1aa27ep-10f};
  /// a times what Stirling's formula lacks of lgamma(a), where r = 1 / a. Error 78%.
  static constexpr float Stirling[] = {0x1.555518p-4f, -0x1.67214ep-9f};
};

template <> struct Coefficients<double> {
  static constexpr double HalfPi[] = {0x1.921fb54442d18p0, 0x1.1a62633145c06p-54,
                                      0x1.c1cd129024e08p-107};
  /// (sin(r) / r - 1) / z. Error 4%.
  static constexpr double Sine[] = {-0x1.5555555555547p-3,  0x1.111111110f579p-7,
                                    -0x1.a01a019bada13p-13, 0x1.71de351e08a1cp-19,
                                    -0x1.ae5e1de7113fep-26, 0x1.5d7d7c2e7a1c7p-33};
  /// (cos(r) - 1) / z. Error 78%.
  static constexpr double Cosine[] = {-0x1.fffffffffff93p-2,  0x1.555555554ecaap-5,
                                      -0x1.6c16c163b8f18p-10, 0x1.a019f7c908a8ap-16,
                                      -0x1.27df2104d5601p-22, 0x1.1b7fcd70b7999p-29};
  /// (r cot(r) - 1) / z. Error 9%.
  static constexpr double Cotangent[] = {
      -0x1.555555555556ep-2,  -0x1.6c16c16c10b0dp-6,  -0x1.1566abc42c212p-9,
      -0x1.bbd7767adeb29p-13, -0x1.66a9750a2e0dap-16, -0x1.2271b14c23585p-19,
      -0x1.d8e13411e372ep-23, -0x1.6860c999f187fp-26, -0x1.ad1c8f84d9a5p-29};
  /// (asin(r) / r - 1) / z. Error 14%.
  static constexpr double Arcsine[] = {
      0x1.5555555555387p-3, 0x1.333333336f855p-4, 0x1.6db6db41d6db1p-5,  0x1.f1c72c6c23a5dp-6,
      0x1.6e89ef994beeep-6, 0x1.1c6c25be97777p-6, 0x1.c6f8a75c4c399p-7,  0x1.8ee38aff3524dp-7,
      0x1.aabd8141b3a18p-8, 0x1.40ab081050582p-6, -0x1.0ae9f431fe2dcp-6, 0x1.05ca980d42c3fp-5};
  /// (atan(r) / r - 1) / z. Error 30%.
  static constexpr double Arctangent[] = {
      -0x1.5555555555464p-2, 0x1.9999999985c8fp-3,  -0x1.2492491ffaa7dp-3, 0x1.c71c70b046223p-4,
      -0x1.745d034f76abcp-4, 0x1.3b12be85d9a33p-4,  -0x1.1108f12498e9p-4,  0x1.e17b8bbef63cap-5,
      -0x1.ad40422c901cep-5, 0x1.7f0c1f890dcabp-5,  -0x1.4fa06b2549045p-5, 0x1.17b5666de984ep-5,
      -0x1.a8d2925d37efp-6,  0x1.17e089bd4e147p-6,  -0x1.2f8f837c26e74p-7, 0x1.ff219e93408c8p-9,
      -0x1.3572ad605d48p-10, 0x1.db947cf14b75fp-13, -0x1.5a855d6e4ccb7p-16};
  static constexpr double Ln2[] = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
  static constexpr double ShortLn2[] = {0x1.62e42fefa38p-1, 0x1.ef35793c7673p-45};
  static constexpr double Ln10[] = {0x1.26bb1bbb55515p1, 0x1.05ba95b58ae0bp-52};
  static constexpr double Log2OfE[] = {0x1.71547652b82fep0, 0x1.777d0ffda0d23p-56};
  static constexpr double Log2Of10[] = {0x1.a934f0979a371p1, 0x1.7f2495fb7fa6dp-53};
  static constexpr double Log10OfE[] = {0x1.bcb7b1526e50ep-2, 0x1.95355baaafad3p-57};
  static constexpr double Log10Of2[] = {0x1.34413509f79fep-2, 0x1.e623e2566b02dp-55};
  /// (e^r - 1 - r) / r^2. Error 22%.
  static constexpr double Exp[] = {
      0x1.0000000000002p-1,  0x1.555555555555bp-3,  0x1.5555555553023p-5,  0x1.111111110ea22p-7,
      0x1.6c16c17c49de1p-10, 0x1.a01a01b54791fp-13, 0x1.a019ad9f18ec1p-16, 0x1.71ddea34688c5p-19,
      0x1.289cbb7bca2a7p-22, 0x1.af77e8a50482p-26};
  /// (2^r - 1) / r. Error 40%.
  static constexpr double Exp2[] = {
      0x1.62e42fefa39efp-1,  0x1.ebfbdff82c598p-3,  0x1.c6b08d704a1d3p-5,  0x1.3b2ab6fba1ecp-7,
      0x1.5d87fe78748cdp-10, 0x1.4309130945773p-13, 0x1.ffcbfd47e6b0ep-17, 0x1.62bfd4da4dc7fp-20,
      0x1.b52334fa7675cp-24, 0x1.e605a049bbaf7p-28, 0x1.ec6d47aae00b4p-32};
  /// (sinh(r) / r - 1) / z. Error 1%.
  static constexpr double Sinh[] = {0x1.5555555555559p-3, 0x1.111111110f62ap-7,
                                    0x1.a01a01b01e8e9p-13, 0x1.71ddf7bb153fep-19,
                                    0x1.af5fd1f06e7c8p-26};
  /// (cosh(r) - 1) / z. Error 7%.
  static constexpr double Cosh[] = {0x1.000000000000cp-1, 0x1.555555554fd69p-5,
                                    0x1.6c16c1863977dp-10, 0x1.a019951b8c144p-16,
                                    0x1.28b194dc0239dp-22};
  /// (r coth(r) - 1) / z. Error 2%.
  static constexpr double Coth[] = {0x1.555555555553ep-2, -0x1.6c16c16bebbd8p-6,
                                    0x1.1566aaf205b84p-9, -0x1.bbd41b7304d69p-13,
                                    0x1.63762a087cb86p-16};
  /// (2 atanh(r) / r - 2) / z. Error 2%.
  static constexpr double Atanh[] = {
      0x1.5555555555592p-1, 0x1.999999997ffd1p-2, 0x1.24924941d1982p-2, 0x1.c71c5223c9c42p-3,
      0x1.7466396bea3ap-3,  0x1.39a248411820bp-3, 0x1.2effdd935e2d7p-3};
  /// (2 atanh(r / 2) / r - 1 - z / 12) / z^2. Error 8%.
  static constexpr double AtanhTail[] = {
      0x1.9999999999b31p-7,  0x1.2492492457b88p-9,  0x1.c71c722d901cp-12, 0x1.745ce9d4a3f17p-14,
      0x1.3b1eeec8be95fp-16, 0x1.0f7fa780830e9p-18, 0x1.0e452718e180cp-20};
  /// (1 - r)^(-1/3). Error 25%.
  static constexpr double InverseCubeRoot[] = {0x1.ffff810ab9207p-1, 0x1.5551e041435e8p-2,
                                               0x1.cb67500bc407ap-3, 0x1.67935680ef8a9p-3};
  /// log2(erfc(r)) / r. Error 225%.
  static constexpr double Erf[] = {
      -0x1.a0be83d8d032bp0,   -0x1.d63ed74995d72p-1,  -0x1.2fa7eecae71fcp-3,
      0x1.c4242cd99de6ep-6,   0x1.3c7779442045ap-12,  -0x1.40bfd283ad86dp-9,
      0x1.be66678c4a1f1p-11,  -0x1.3b261a2bf3accp-15, -0x1.83d212f48b1ecp-14,
      0x1.5eaa01c7731c2p-15,  -0x1.c30cce912b794p-19, -0x1.88161a64a9998p-18,
      0x1.1184583bdc9c2p-18,  -0x1.ace6969f4e715p-20, 0x1.d4d33074e55dep-22,
      -0x1.71639d336d016p-24, 0x1.9539703402fb3p-27,  -0x1.0cccf33985d12p-30,
      0x1.445492b7aabf5p-36,  0x1.8f3eee80694bp-38,   -0x1.5cb921a574933p-41,
      0x1.893a3133f61c1p-46};
  /// (a + 4) e^(a^2) erfc(a), where r = a / (a + 4) - 1/2. Error 138%.
  static constexpr double Erfc[] = {
      0x1.18932bf08e154p0,   -0x1.f3fe31ecb49d9p0,  0x1.8be202d26c6f4p1,   -0x1.14eacb1acf887p2,
      0x1.52cac23711546p2,   -0x1.645fd8a50e1d1p2,  0x1.38dbd2c858603p2,   -0x1.b00c0508c1453p1,
      0x1.908f47969a326p0,   -0x1.269b94697f508p-3, -0x1.dd287b971bf29p-2, 0x1.72cfeee4fc914p-2,
      -0x1.e76b3eae9440ep-7, -0x1.3c9f77b926bbfp-3, 0x1.3a55c9b765c1cp-4,  0x1.8327b2c5c1acap-5,
      -0x1.bc745f23e6632p-5, -0x1.88f5effba6b55p-7, 0x1.c7026e95efc42p-6,  0x1.df524a536d83ap-9,
      -0x1.da901ecd5c35bp-8};
  /// lgamma(2 + r) / r. Error 24%.
  static constexpr double LogGamma[] = {
      0x1.b0ee6072093cep-2,   0x1.4a34cc4a60fa7p-2,  -0x1.13e001a5575b5p-4,  0x1.51322ac7d7c8p-6,
      -0x1.e404fc21a4a82p-8,  0x1.7add6eaea4ee7p-9,  -0x1.38ac5c21f722ep-10, 0x1.0b36af1b9955bp-11,
      -0x1.d3fd5177d79f9p-13, 0x1.a127e63added6p-14, -0x1.78dda60f9845ap-15, 0x1.5805dc1ea1f07p-16,
      -0x1.3ccb13f8797ecp-17, 0x1.265064f4fa4d7p-18, -0x1.1123fa02c4a05p-19, 0x1.ece388d7ed417p-21,
      -0x1.e324868346dbep-22, 0x1.2d32898eca5d5p-22, -0x1.f98f8b58787aap-24};
  /// (1 / gamma(1 + r) - 1) / r. Error 5%.
  static constexpr double InverseGamma[] = {
      0x1.2788cfc6fb619p-1,  -0x1.4fcf4026afa2ap-1,  -0x1.5815e8fa270e7p-5,
      0x1.5512320b437e5p-3,  -0x1.59af103c31c95p-5,  -0x1.3b4af2834aadcp-7,
      0x1.d919c526377p-8,    -0x1.3171137e26666p-10, -0x1.c364fb9fa2203p-13,
      0x1.0c8aac2c0d35ep-13, -0x1.51cf2da23eeb4p-16, -0x1.502ecf20ea0a8p-20,
      0x1.304ebb4400f4ep-20, -0x1.af26bf6bd57bbp-23, 0x1.49bac9d767c57p-28};
  /// a times what Stirling's formula lacks of lgamma(a), where r = 1 / a. Error 10%.
  static constexpr double Stirling[] = {
      0x1.5555555555552p-4, -0x1.6c16c16bca3c8p-9,  0x1.a019ff87cd7fep-11, -0x1.38121ca6011c6p-11,
      0x1.b8dc64be1d0cp-11, -0x1.ebe991dde5ae6p-10, 0x1.5aa27ac660d13p-8,  -0x1.7685c3479de4bp-7};
};

/// Row j sums to 2^(32 j) 2 / pi, less a multiple of 4. Its columns are multiples of 2^-51, 2^-104,
/// 2^-157 and 2^-210.
inline constexpr double TwoOverPi[][4] = {
    {0x1.45f306dc9c884p-1, -0x1.5ac07b1505c16p-53, 0x1.a6ee06db14accp-107, 0x1.3c439041fe518p-160},
    {-0x1.b1bbead603d8ap0, -0x1.05c1596447e4ap-53, 0x1.8a5664f10e41p-106, 0x1.fe5163abdebbcp-160},
    {0x1.fc2757d1f534ep0, -0x1.1f924eb53362p-55, 0x1.0e4107f9458eap-106, 0x1.ef5de2b0db924p-159},
    {0x1.f534ddc0db62ap0, -0x1.4cd8778df7c04p-53, 0x1.458eaf7aef158p-106, 0x1.b7246e3a424dcp-160},
    {0x1.b6c52b3278874p-1, -0x1.f7c035d38a842p-53, -0x1.10ea79236e472p-106, 0x1.2126e9700324ap-159},
    {0x1.3c439041fe516p0, 0x1.d5ef5de2b0db8p-55, 0x1.2371d2126e97p-107, 0x1.924bba82746p-166},
    {0x1.fe5163abdebbcp0, 0x1.586dc91b8e908p-54, 0x1.374b801924bbap-106, 0x1.04e8c90e7f0fp-159},
    {-0x1.0a21d4f246ddp-3, 0x1.c74849ba5c00cp-53, 0x1.24bba82746488p-106, -0x1.80f10a71a76b2p-159},
    {0x1.b7246e3a424dep0, -0x1.a3ff36da22becp-53, -0x1.736f180f10a7p-107, -0x1.a76b2c608bbeep-159},
    {-0x1.bdb22d1ff9b6ep0, 0x1.dd413a32439fcp-53, 0x1.deb1cb129a74p-108, -0x1.177dca0ad144cp-160},
    {0x1.924bba827468p-6, -0x1.bc603c429c69ep-53, 0x1.4d39f74411afcp-107, -0x1.68a25dbd8b31cp-159},
    {-0x1.f62e6de301e22p0, 0x1.63962534e7dd2p-53, -0x1.f7282b4512edep-106, -0x1.8b31c7eca5d04p-159},
    {0x1.fc3bd63962534p-1, 0x1.cfba208d7d4bcp-54, -0x1.12edec598e3f6p-106, -0x1.4ba081bec66e4p-160},
    {0x1.62534e7dd1048p-1, -0x1.415a28976f62cp-53, -0x1.8e3f652e8207p-106, 0x1.3991d63983534p-160},
    {-0x1.177dca0ad144cp0, 0x1.213a671c09adp-54, 0x1.7df904e64758ep-106, 0x1.835339f49c844p-160},
    {0x1.2ebb4484e99c8p0, -0x1.fb29741037d8cp-53, -0x1.b8a719f2b3182p-106, -0x1.b1bdd03a21036p-159},
    {0x1.d338e04d68bfp-1, -0x1.bec66e29c67dp-56, 0x1.4ce7d272117e2p-106, 0x1.defc941d8ffc4p-159},
    {-0x1.4ba081bec66e2p0, -0x1.38cf9598c16c6p-53, -0x1.ee81d1081b5f2p-106, 0x1.8ffc4bffef02cp-159},
    {0x1.3991d63983534p0, -0x1.82d8dee81d108p-54, -0x1.b5f13801dap-110, -0x1.0fd33f808688p-163},
    {0x1.835339f49c846p0, -0x1.d1081b5f138p-58, -0x1.da00087e99fcp-110, -0x1.0d0ee74a5f58p-164},
    {0x1.3908bf177bf24p-1, 0x1.0763ff12fffbcp-53, 0x1.6603fbcbc462p-110, 0x1.ad05368fb69b4p-159},
    {-0x1.081b5f13801d8p-2, -0x1.00043f4cfe022p-53, 0x1.788c5ad05369p-107, -0x1.25930261b06ap-161},
    {-0x1.c00ed00043f4cp-1, -0x1.fc04343b9d298p-54, 0x1.4da3eda6cfdap-109, -0x1.b069ec9161738p-161},
    {-0x1.0fd33f808687p-3, -0x1.ce94beb25c126p-53, 0x1.b3f6793e584dcp-107, -0x1.61738132c34p-161},
    {-0x1.0d0ee74a5f5ap-4, 0x1.a3eda6cfd9e5p-53, -0x1.a7b24585ce04cp-107, -0x1.61a015d28ad84p-160},
    {-0x1.4beb25c12593p-1, -0x1.30d834f648b1p-56, 0x1.18fd9a797fa8cp-106, -0x1.456c229c0a0dp-159},
    {-0x1.25930261b06ap-1, 0x1.36e9e8c7ecd3cp-53, 0x1.7fa8b5d49eeb2p-106, -0x1.41a0e84c2f8cp-164},
    {-0x1.b069ec9161738p-1, -0x1.32c3402ba516p-57, 0x1.3dd63f5f2f8bcp-107, 0x1.9e839cfbc5294p-159},
    {-0x1.61738132c3404p-1, 0x1.45aea4f758fd8p-53, -0x1.a0e84c2f8c608p-108, -0x1.d6b5b4565013p-162},
    {-0x1.61a015d28ad84p0, -0x1.4e050683a130cp-54, 0x1.ce7de294a4bap-110, 0x1.35fdafd88fc6ap-159},
    {0x1.7527bac7ebe6p0, -0x1.d0985f18c10ecp-53, 0x1.4a4ba9afed7ecp-106, 0x1.1f8d5d0856034p-160},
};

} // namespace falx::maths

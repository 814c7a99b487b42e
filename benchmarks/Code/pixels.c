// Short vectors, as graphics and audio code has them.
#include "kernel.h"

#define VECTOR(Name, Element, Lanes)                                           \
  typedef Element Name __attribute__((ext_vector_type(Lanes), may_alias))
VECTOR(Pixel, uint8_t, 4);
VECTOR(WidePixel, uint16_t, 4);
VECTOR(Frame, int16_t, 2);
VECTOR(Pair, U64, 2);
VECTOR(Point, float, 3);

static U64 blend(U64 Sum) {
  Pixel *Pixels = (Pixel *)Data.Bytes;
  for (int I = 0; I < Count; ++I) {
    WidePixel Top = __builtin_convertvector(Pixels[Count + I], WidePixel);
    WidePixel Under = __builtin_convertvector(Pixels[I], WidePixel);
    WidePixel Mixed = (Top * Top.a + Under * (255 - Top.aaaa) + 127) / 255;
    Pixels[I] = __builtin_convertvector(Mixed, Pixel).bgra;
  }
  return Sum + Data.Words[Sum % Count];
}

/// Adds an echo to stereo sound, and finds its peaks.
static U64 echo(U64 Sum) {
  Frame *Frames = (Frame *)Data.Shorts, Peak = 0;
  for (int I = 16; I < 2 * Count; ++I) {
    Frames[I] =
        __builtin_elementwise_add_sat(Frames[I] >> 1, Frames[I - 16].yx >> 2);
    Peak = __builtin_elementwise_max(Peak, Frames[I]);
  }
  return Sum + Peak.x + Peak.y;
}

/// Two streams of a multiplicative hash at once.
static U64 two_streams(U64 Seed) {
  Pair Hash = {Seed, ~Seed};
  for (int I = 0; I < Count; I += 2) {
    Pair Input = {Data.Longs[I], Data.Longs[I + 1]};
    Hash = (Hash ^ Hash >> 29) * (Input | 1);
  }
  return Hash.x ^ Hash.y;
}

/// Lights triangles by their normals.
static U64 normals(U64 Sum) {
  const Point Light = {.3f, .5f, .8f};
  for (short *S = Data.Shorts; S < Data.Shorts + Count; S += 6) {
    Point U = {S[0], S[1], S[2]}, V = {S[3], S[4], S[5]};
    Point Lit = (U.yzx * V.zxy - U.zxy * V.yzx) * Light;
    Sum += Lit.x + Lit.y + Lit.z > 0;
  }
  return Sum;
}
